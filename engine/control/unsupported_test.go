package control

import (
	"slices"
	"testing"
)

func TestUnsupportedNamesAndNumbers(t *testing.T) {
	const document = "Ida Voss, 54, said that six of Tarn's 1,200 ferries cost $3.5m in 2019."
	for _, c := range []struct {
		summary string
		texts   []string
		words   []int
	}{
		{"Head of TARN, Ida Voss, 54, sold 6 of 1200 boats for 3.5m.", nil, nil},
		{"Voss's fleet is Tarn-based. One of them sank.", nil, nil},
		{"Ida Berg met Oslo's mayor.", []string{"Berg", "Oslo"}, []int{1, 3}},
		{"A pro-Oslo, Tarn-born mayor won.", []string{"pro-Oslo"}, []int{1}},
		{"It sank. Tom Reed left.", []string{"Tom", "Reed"}, []int{2, 3}},
		{`"Tom Reed left," she said.`, []string{"Tom", "Reed"}, []int{0, 1}},
		{"Voss, 45, sold seven ferries for $3.6m.", []string{"45", "seven", "3.6m"}, []int{1, 3, 6}},
		{"They cost 35 billion.", []string{"35", "billion"}, []int{2, 3}},
		{"Yesterday Voss left. However, Voss came back. The Tarn fleet sailed.", nil, nil},
		{"Maybe I left, but I'm back and I’ll stay.", nil, nil},
		{"", nil, nil},
	} {
		if texts, words := Unsupported(document, c.summary); !slices.Equal(texts, c.texts) || !slices.Equal(words, c.words) {
			t.Errorf("%q: %q at %v", c.summary, texts, words)
		}
		wantCost(t, UnsupportedWords, Episode{Document: document, Summary: c.summary}, float64(min(len(c.words), 1)), c.words)
	}
}
