package metrics_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reins/metrics"
)

func TestFragmentsOfWorkedExamples(t *testing.T) {
	const mill = "the old mill by the river burned down on friday"
	for _, c := range []struct {
		document, summary string
		lengths           []int
		coverage, density float64
	}{
		{mill, "the old mill by the river burned", []int{7}, 1, 7},
		{mill, "the old mill but by the river burned", []int{3, 4}, 7.0 / 8, 25.0 / 8},
		{mill, "fire destroyed the mill", []int{1, 1}, 0.5, 0.5},
		{"go go go stop", "go go stop", []int{2, 1}, 1, 5.0 / 3},
		{"a b c d e f g h i j", "a b z c d z e f z g", []int{2, 2, 2, 1}, 0.7, 1.3},
		{mill, "", nil, 0, 0},
		{"", "fire", nil, 0, 0},
	} {
		summary := strings.Fields(c.summary)
		fragments := metrics.Fragments(strings.Fields(c.document), summary)
		var lengths []int
		for _, fragment := range fragments {
			lengths = append(lengths, fragment.Length)
		}
		coverage, density := metrics.Coverage(fragments, len(summary)), metrics.Density(fragments, len(summary))
		if !slices.Equal(lengths, c.lengths) || coverage != c.coverage || density != c.density {
			t.Errorf("%q: got %v, %v, %v; want %v, %v, %v", c.summary, lengths, coverage, density, c.lengths, c.coverage, c.density)
		}
	}
}

func TestFragmentsCoverEachSharedTokenOnce(t *testing.T) {
	tokens := rapid.SliceOf(rapid.SampledFrom(strings.Fields("a b c d")))
	rapid.Check(t, func(t *rapid.T) {
		document, summary := tokens.Draw(t, "document"), tokens.Draw(t, "summary")
		covered := make([]int, len(summary))
		for _, f := range metrics.Fragments(document, summary) {
			if !slices.Equal(document[f.Document:][:f.Length], summary[f.Summary:][:f.Length]) {
				t.Fatalf("%+v is not shared", f)
			}
			for i := range f.Length {
				covered[f.Summary+i]++
			}
		}
		for i, times := range covered {
			if times > 1 || (times == 1) != slices.Contains(document, summary[i]) {
				t.Fatalf("token %d is covered %d times", i, times)
			}
		}
	})
}
