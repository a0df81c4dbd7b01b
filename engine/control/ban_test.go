package control

import (
	"slices"
	"testing"
)

func TestABanBlamesWholeWordsInAnyCase(t *testing.T) {
	for summary, want := range map[string][]int{
		"For more, CLICK  Here.":          {2, 3},
		`click here and "click here" .`:   {0, 1, 3, 4},
		"a click heresy, a misclick here": nil,
		"click, here":                     nil,
		"":                                nil,
	} {
		cost := Ban("Click here")(Episode{Summary: summary})
		if !slices.Equal(cost.Words, want) || cost.Value != float64(min(len(want), 1)) || cost.Moot {
			t.Errorf("%q: %+v, want words %v", summary, cost, want)
		}
	}
}

func TestEveryPhraseOfATextCanBeBanned(t *testing.T) {
	want := []string{"the mill", "the mill shut", "mill shut", "it said"}
	if got := PhrasesIn("The mill shut, it said. The mill!"); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("got %q", got)
	}
	for _, text := range []string{"Mr. Li's London-based U.S. firm didn't pay $1,000.50 in İstanbul'da 北京 café", "he 's said -lrb- so -rrb- , did n't he ?"} {
		for _, phrase := range PhrasesIn(text) {
			if Ban(phrase)(Episode{Summary: text}).Value != 1 {
				t.Errorf("%q is not found in %q", phrase, text)
			}
		}
	}
}
