package control

import (
	"slices"
	"strings"
	"unicode"

	"reins/engine/internal/english"
	"reins/metrics"
)

// brokenEnding is 1 unless the summary ends on a whole sentence. A final stop
// is not enough, since a policy soon learns to put one wherever its words run
// out. It is a heuristic for English, and errs towards calling an ending broken.
func brokenEnding(e Episode) Cost {
	sentences := metrics.Sentences(e.Summary)
	if len(sentences) > 0 && english.IsWhole(sentences[len(sentences)-1], e.Document) {
		return Cost{}
	}
	words := metrics.WordCount(e.Summary)
	return Cost{Value: 1, Words: wordRange(words-2, words)}
}

// danglingEnd is the part of the ending constraint that suits a headline, which is no sentence.
func danglingEnd(e Episode) Cost {
	words := strings.Fields(strings.ToLower(e.Summary))
	last := len(words) - 1
	if !english.Dangles(e.Summary) && !stray(words[last], e.Document) {
		return Cost{}
	}
	return Cost{Value: 1, Words: wordRange(last, last)}
}

// stray is true of a scrap that the document lacks, with which a policy would otherwise learn to close a dangling phrase.
func stray(word, document string) bool {
	const shortestWord = 3
	return len(word) < shortestWord && !slices.Contains(strings.FieldsFunc(strings.ToLower(document), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), word)
}
