package metrics

// Score says how well a candidate matches a reference, 1 being a full match.
type Score struct{ Precision, Recall, F1 float64 }

func newScore(precision, recall float64) Score {
	score := Score{Precision: precision, Recall: recall}
	// A harmonic mean is unbounded when its terms differ in sign, as cosines can.
	if precision*recall > 0 {
		score.F1 = 2 * precision * recall / (precision + recall)
	}
	return score
}

// ratio is 0 for an empty whole, so that an empty text scores 0 and not NaN.
func ratio(part, whole int) float64 {
	if whole <= 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
