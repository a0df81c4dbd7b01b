package metrics

import (
	"math"
	"slices"
)

// BERTScore matches two texts' token vectors greedily (Zhang et al. 2020),
// without idf weights:
//
//	P = mean over the candidate's tokens of the highest cosine with a reference row
//	R = mean over the reference's tokens of the highest cosine with a candidate row
//	F = 2PR / (P + R)
//
// Rows are unit-length vectors of one width. The first and last of each side
// are the [CLS] and [SEP] markers, which can be matched but are left out of the
// means. A side with nothing between its markers scores 0.
func BERTScore(candidate, reference [][]float32) Score {
	const markers = 2
	if len(candidate) <= markers || len(reference) <= markers {
		return Score{}
	}
	candidateBest := slices.Repeat([]float64{math.Inf(-1)}, len(candidate))
	referenceBest := slices.Repeat([]float64{math.Inf(-1)}, len(reference))
	for i, written := range candidate {
		for j, wanted := range reference {
			cosine := float64(dot(written, wanted))
			candidateBest[i] = max(candidateBest[i], cosine)
			referenceBest[j] = max(referenceBest[j], cosine)
		}
	}
	return newScore(mean(candidateBest[1:len(candidate)-1]), mean(referenceBest[1:len(reference)-1]))
}

// Rescale maps baseline, the score of unrelated texts, to 0 and keeps 1 at 1:
// (score − baseline) / (1 − baseline). The result can be negative.
func Rescale(score, baseline float64) float64 {
	return (score - baseline) / (1 - baseline)
}

// dot keeps four sums, so that an addition need not wait for the one before.
func dot(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0 += a[0] * b[0]
		s1 += a[1] * b[1]
		s2 += a[2] * b[2]
		s3 += a[3] * b[3]
	}
	for i := range a {
		s0 += a[i] * b[i]
	}
	return s0 + s1 + s2 + s3
}
