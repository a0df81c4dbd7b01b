package corpus

import (
	"slices"
	"strings"

	"reins/metrics"
)

const (
	inspectedDocuments = 64
	inspectedWords     = 400
)

// detachedMarks stand alone only in tokenised text. French spaces ? ! ; and :
// in raw text, so those are no evidence.
var detachedMarks = []string{".", ",", "'s", "n't", "``", "''"}

// Tokenized reports whether the documents come with their punctuation already
// split off. It looks at the start of a few, spread evenly among them.
func Tokenized(documents []Document) bool {
	var detached, attached int
	inspected := min(len(documents), inspectedDocuments)
	for i := range inspected {
		seen := 0
		for word := range strings.FieldsSeq(documents[i*len(documents)/inspected].Text) {
			if slices.Contains(detachedMarks, word) {
				detached++
			} else if hasAttachedMark(word) {
				attached++
			}
			if seen++; seen == inspectedWords {
				break
			}
		}
	}
	return detached > 2*attached
}

// hasAttachedMark is true of "said." and "said,", but not of "u.s." or an initial.
func hasAttachedMark(word string) bool {
	if len(word) <= len("w.") {
		return false
	}
	tokens := metrics.Tokens(word, false)
	last := tokens[len(tokens)-1]
	return last == "." || last == ","
}
