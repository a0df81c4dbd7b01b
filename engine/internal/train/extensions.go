package train

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"reins/engine/control"
	"reins/engine/internal/english"
	"reins/metrics"
)

const (
	// Counts are practised from fewestWords to mostWords, and extended targets start at fewestExtended.
	fewestWords, fewestExtended, mostWords = 12, 26, 100
	// skipPenalty lowers a sentence's worth for each one passed over, so that an extension reads on in order.
	skipPenalty = 0.3
)

// extension makes a target of about so many words: the start of a reference, and
// then the document's sentences that add most. The length comes first, so it shows
// a policy how to pass over a sentence that would not fit.
func (t *Trainer) extension(example Example, words int, random *rand.Rand) (text string, ok bool) {
	window := t.Writer.Bins.Window(control.Request{Words: words})
	reference := t.groundedSentences(example)
	said := reference[:len(reference)-random.IntN(min(len(reference), 1)+1)]
	for len(said) > 0 && !leavesRoom(said, window) {
		said = said[:len(said)-1]
	}
	ahead := t.extractable(example.Document)
	weights := wordWeights(example.Document)
	for {
		best, highest, next := "", 0.0, 0
		for i, sentence := range ahead {
			part, fits := t.partThatFits(said, sentence, window)
			if !fits || t.repeats(part, strings.Join(said, " ")) {
				continue
			}
			if worth := addedBy(part, said, weights) / (1 + skipPenalty*float64(i)); worth > highest {
				best, highest, next = part, worth, i+1
			}
		}
		if best == "" {
			return "", false
		}
		said, ahead = append(said, best), ahead[next:]
		if text = strings.Join(said, "\n"); window.Miss(metrics.WordCount(text)) == 0 {
			return text, true
		}
	}
}

// groundedSentences are those of a reference that keep close to the document.
// Followed by copied ones, the others would teach a policy to invent when asked to copy.
func (t *Trainer) groundedSentences(example Example) []string {
	tokenized := t.Settings.Corpus.Tokenized
	document := metrics.Tokens(example.Document, tokenized)
	return slices.DeleteFunc(strings.Split(example.Reference, "\n"), func(sentence string) bool {
		unsupported, _ := control.Unsupported(example.Document, sentence)
		return len(unsupported) > 0 || control.MeasureCopying(document, sentence, tokenized).Bin() == control.AbstractivenessBins
	})
}

func leavesRoom(sentences []string, window control.Window) bool {
	return metrics.WordCount(strings.Join(sentences, " "))+shortestSentence <= window.Min
}

// partThatFits returns a sentence if it ends within the window or leaves room for another, or else a clause that ends within it.
func (t *Trainer) partThatFits(said []string, sentence string, window control.Window) (part string, ok bool) {
	if leavesRoom(append(slices.Clip(said), sentence), window) {
		return sentence, true
	}
	written := metrics.WordCount(strings.Join(said, " "))
	for _, part := range slices.Backward(append(english.Clauses(sentence, t.Settings.Corpus.Tokenized), sentence)) {
		if words := metrics.WordCount(part); words >= shortestSentence && window.Miss(written+words) == 0 {
			return part, true
		}
	}
	return "", false
}

// wordWeights counts a document's longer words, since those that recur say what it is about.
func wordWeights(document string) map[string]float64 {
	const shortestWord = 4
	weights := map[string]float64{}
	for _, word := range metrics.Tokens(document, false) {
		if len(word) >= shortestWord {
			weights[word]++
		}
	}
	return weights
}

// addedBy is the weight of the words that a sentence adds to a summary, for its length.
func addedBy(sentence string, said []string, weights map[string]float64) (added float64) {
	known := metrics.Tokens(strings.Join(said, " "), false)
	for _, word := range metrics.Tokens(sentence, false) {
		if !slices.Contains(known, word) {
			added, known = added+math.Log1p(weights[word]), append(known, word)
		}
	}
	return added / float64(metrics.WordCount(sentence))
}
