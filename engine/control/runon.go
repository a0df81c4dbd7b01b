package control

import (
	"slices"

	"reins/engine/internal/english"
	"reins/metrics"
)

// longestSentence is the most words that a summary's sentence may have.
const longestSentence = 32

// runOn is 1 when a sentence is padded out. Density is a mean, so a policy can
// lower it by adding words that say nothing, as in "… has been closed in the past
// few years has been confirmed". It judges only the bins where that pays.
func runOn(e Episode) (cost Cost) {
	if e.Request.Abstractiveness < 2 {
		return Cost{Moot: true}
	}
	first := 0
	for _, sentence := range metrics.Sentences(e.Summary) {
		words, tokens := metrics.WordCount(sentence), metrics.Tokenize(sentence, e.Tokenized)
		for _, word := range slices.Concat(splicedVerbs(tokens), echoes(tokens), wordRange(longestSentence, words-1)) {
			cost.Value, cost.Words = 1, append(cost.Words, first+word)
		}
		first += words
	}
	cost.Words = slices.Compact(slices.Sorted(slices.Values(cost.Words)))
	return cost
}

// splicedVerbs finds the words that begin a further clause with nothing to join it on.
func splicedVerbs(sentence []metrics.Token) (words []int) {
	hasVerb := false
	for i, token := range sentence {
		switch {
		case english.FiniteVerbs[token.Text] && (i == 0 || !english.FiniteVerbs[sentence[i-1].Text] && sentence[i-1].Text != "to" && sentence[i-1].Text != "not"):
			if hasVerb {
				words = append(words, token.Word)
			}
			hasVerb = true
		case english.Joiners[token.Text] || !english.IsWord(token.Text):
			hasVerb = false
		}
	}
	return words
}

// echoes finds the words that a sentence has used already, but for the small ones.
func echoes(sentence []metrics.Token) (words []int) {
	const shortest = 4
	seen := map[string]bool{}
	for _, token := range sentence {
		if len(token.Text) >= shortest && english.IsWord(token.Text) && !english.Danglers[token.Text] && seen[token.Text] {
			words = append(words, token.Word)
		}
		seen[token.Text] = true
	}
	return words
}
