package control

import (
	"math"
	"slices"
	"testing"

	"reins/metrics"
)

const mill = "the old mill by the river burned down on friday"

func TestFragmentsDensityAndBinDistance(t *testing.T) {
	for _, c := range []struct {
		document, summary string
		fragments         []int
		density           float64
		bin, asked        int
		cost              float64
		blamed            []int
	}{
		{mill, "the old mill by the river burned", []int{7}, 7, 1, 3, 2.0 / 3, []int{2, 3, 4, 5, 6}},
		{mill, "The old mill by the river burned", []int{7}, 7, 1, 2, 1.0 / 3, []int{4, 5, 6}},
		{mill, "the old mill but by the river burned", []int{3, 4}, 25.0 / 8, 2, 2, 0, nil},
		{mill, "fire destroyed the mill", []int{1, 1}, 0.5, 3, 2, 1.0 / 3, nil},
		{mill, "friday the old mill", []int{1, 3}, 2.5, 2, 2, 0, nil},
		{"go go go stop", "go go stop", []int{2, 1}, 5.0 / 3, 2, 1, 1.0 / 3, nil},
		{"a b c d e f g h i j", "a b z c d z e f z g", []int{2, 2, 2, 1}, 1.3, 3, 3, 0, nil},
		{"a b c d e f g h i j", "a b c d z e f g h j", []int{4, 4, 1}, 3.3, 2, 2, 0, nil},
	} {
		var fragments []int
		for _, fragment := range MeasureCopying(metrics.Tokens(c.document, false), c.summary, false).Fragments {
			fragments = append(fragments, fragment.Length)
		}
		episode := Episode{Document: c.document, Summary: c.summary, Request: Request{Abstractiveness: c.asked}}
		output := Judge(episode)
		if !slices.Equal(fragments, c.fragments) || math.Abs(output.Density-c.density) > 1e-12 || output.Abstractiveness != c.bin || output.Met != (c.cost == 0) {
			t.Errorf("%q: fragments %v, %+v", c.summary, fragments, output)
		}
		wantCost(t, Abstractiveness, episode, c.cost, c.blamed)
	}
}

func TestRoomIsWhatABinStillAllows(t *testing.T) {
	copying := MeasureCopying(metrics.Tokens(mill, false), "the old mill but by the river burned", false)
	if two, three := copying.Room(2), copying.Room(3); two != 1.4 || three != -14.6 {
		t.Errorf("room of %v in bin 2 and %v in bin 3", two, three)
	}
}

func TestConjunctionCost(t *testing.T) {
	wantCost(t, Conjunction, Episode{Summary: "But prices rose", References: []string{"prices rose"}}, 1, []int{0})
	wantCost(t, Conjunction, Episode{Summary: "cheap but slow", References: []string{"slow but cheap"}}, 0, nil)
	wantCost(t, Conjunction, Episode{Summary: "butter prices rose", References: []string{"prices rose"}}, 0, nil)
	wantCost(t, Conjunction, Episode{Summary: "Cheap, but, alas, slow", References: []string{"butter"}}, 1, []int{1})
	wantCost(t, Conjunction, Episode{Summary: "cheap but slow", References: []string{"slow", "But cheap."}}, 0, nil)
}
