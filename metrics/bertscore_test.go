package metrics_test

import (
	"testing"

	"reins/metrics"
)

var (
	cls  = []float32{1, 0, 0, 0, 0}
	sep  = []float32{0, 1, 0, 0, 0}
	mill = []float32{0, 0, 1, 0, 0}
	fire = []float32{0, 0, 0, 0, 1}
)

func marked(tokens ...[]float32) [][]float32 {
	return append(append([][]float32{cls}, tokens...), sep)
}

func TestBERTScoreAveragesEachTokensBestMatch(t *testing.T) {
	blaze := []float32{0, 0, 0, 0.6, 0.8}
	checkScore(t, "the same text", metrics.BERTScore(marked(mill, fire), marked(mill, fire)), 1, 1)
	checkScore(t, "half the text", metrics.BERTScore(marked(blaze), marked(mill, fire)), 0.8, 0.4)
}

func TestMarkersAreMatchedButNotAveraged(t *testing.T) {
	nearCLS := []float32{0.8, 0, 0.6, 0, 0}
	checkScore(t, "near a marker", metrics.BERTScore(marked(nearCLS), marked(mill)), 0.8, 0.6)
	checkScore(t, "unrelated", metrics.BERTScore(marked(fire), marked(mill)), 0, 0)
}

func TestBERTScoreOfAnEmptySideIsZero(t *testing.T) {
	for _, empty := range [][][]float32{nil, marked()} {
		checkScore(t, "empty candidate", metrics.BERTScore(empty, marked(cls)), 0, 0)
		checkScore(t, "empty reference", metrics.BERTScore(marked(cls), empty), 0, 0)
	}
}

func TestRescaleIsNeverClamped(t *testing.T) {
	const baseline = 0.35219112
	for score, want := range map[float64]float64{1: 1, 0.6: 0.3825, baseline: 0, 0.3: -0.0806, 0: -0.5437} {
		if got := metrics.Rescale(score, baseline); !near(got, want, 5e-5) {
			t.Errorf("Rescale(%v) = %v, want %v", score, got, want)
		}
	}
}
