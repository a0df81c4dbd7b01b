package corpus_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"reins/engine/corpus"
	"reins/internal/shareddata"
)

func TestRealCorporaLoadWhole(t *testing.T) {
	for name, want := range map[string]struct {
		sizes     [3]int
		tokenized bool
	}{
		"news-lower": {[3]int{9833, 300, 500}, true},
		"news-short": {[3]int{3430, 150, 200}, true},
		"headlines":  {[3]int{14031, 500, 500}, true},
		"news":       {[3]int{1672, 150, 250}, false},
		"xsum":       {[3]int{1749, 100, 150}, false},
		"scitldr":    {[3]int{1988, 617, 618}, false},
	} {
		t.Run(name, func(t *testing.T) {
			opened := open(t, shareddata.Path(t, name))
			for i, split := range splits {
				documents := read(t, opened, split)
				if len(documents) != want.sizes[i] {
					t.Errorf("%s has %d documents, want %d", split, len(documents), want.sizes[i])
				}
				if corpus.Tokenized(documents) != want.tokenized || corpus.Tokenized(documents[:1]) != want.tokenized {
					t.Errorf("%s and its first document should give Tokenized = %v", split, want.tokenized)
				}
				if slices.ContainsFunc(documents, func(d corpus.Document) bool { return len(d.Summaries) == 0 }) {
					t.Errorf("%s has a document without a summary", split)
				}
				for _, document := range documents[:100] {
					checkTidyKeepsWords(t, document, want.tokenized)
				}
			}
		})
	}
}

func checkTidyKeepsWords(t *testing.T, document corpus.Document, tokenized bool) {
	t.Helper()
	words := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
	}
	for _, summary := range document.Summaries {
		if tidy := corpus.Tidy(summary, tokenized); !slices.Equal(words(tidy), words(summary)) {
			t.Errorf("%s: tidying %q gives %q", document.ID, summary, tidy)
		}
	}
}
