package train

import (
	"regexp"
	"slices"
	"strings"

	"reins/metrics"
)

// A document's sentence reads as a summary's when it has from shortestSentence to longestExtract words.
const shortestSentence, longestExtract = 8, 36

// dateline matches the place and agency that open a news story: "LIMA, Peru (AP) -- " or "(AP)Crews".
var dateline = regexp.MustCompile(`^[^.()]{0,40}\([\w. ]{2,20}\)(\s*(--|[–—])\s*|\b)`)

// extractable lists the sentences of a document that a target may copy. Half of a quotation
// is not one, and in raw text a space before the stop marks a caption or a byline.
func (t *Trainer) extractable(document string) []string {
	return slices.DeleteFunc(leadSentences(document), func(sentence string) bool {
		halfQuoted := strings.Count(sentence, `"`)%2 == 1 || strings.Count(sentence, "“") != strings.Count(sentence, "”")
		caption := !t.Settings.Corpus.Tokenized && strings.HasSuffix(sentence, " .")
		return !fitToLearn(sentence) || halfQuoted || caption || metrics.WordCount(sentence) > longestExtract
	})
}

// repeats reports whether a sentence shares a trigram with a summary.
func (t *Trainer) repeats(sentence, summary string) bool {
	tokenized := t.Settings.Corpus.Tokenized
	shared := metrics.Fragments(metrics.Tokens(summary, tokenized), metrics.Tokens(sentence, tokenized))
	return slices.ContainsFunc(shared, func(f metrics.Fragment) bool { return f.Length >= 3 })
}

// fitToLearn is false of a document's captions, bylines and headings, which are short or lack a stop.
func fitToLearn(sentence string) bool {
	return metrics.WordCount(sentence) >= shortestSentence && strings.HasSuffix(strings.TrimRight(sentence, `"'”’ `), ".")
}

// leadSentences are those of a document that lie within the usual input cut.
func leadSentences(document string) []string {
	const leadWords = 330
	sentences, read := metrics.Sentences(dateline.ReplaceAllString(document, "")), 0
	for i, sentence := range sentences {
		if read += metrics.WordCount(sentence); read > leadWords {
			return sentences[:i]
		}
	}
	return sentences
}
