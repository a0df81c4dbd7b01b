package control

import (
	"slices"
	"strings"

	"reins/engine/internal/english"
	"reins/metrics"
)

// The fewest and most words of a phrase that PhrasesIn finds.
const shortestPhrase, longestPhrase = 2, 4

// Ban returns a cost that is 1 for a summary that has the phrase as whole words,
// in any letter case. It blames those words.
func Ban(phrase string) func(Episode) Cost {
	tokens := nameTokens(phrase)
	return func(e Episode) Cost {
		words := slices.Concat(occurrences(nameTokens(e.Summary), tokens)...)
		if len(words) == 0 {
			return Cost{}
		}
		slices.Sort(words)
		return Cost{Value: 1, Words: slices.Compact(words)}
	}
}

// PhrasesIn lists, once each and in lower case, a text's runs of two to four
// words that no punctuation breaks. Ban finds each of them in that text.
func PhrasesIn(text string) (phrases []string) {
	tokens := metrics.Tokens(text, false)
	for first := range tokens {
		for end := first + 1; end <= min(first+longestPhrase, len(tokens)) && isPlainWord(tokens[end-1]); end++ {
			if end-first >= shortestPhrase {
				phrases = append(phrases, strings.Join(tokens[first:end], " "))
			}
		}
	}
	slices.Sort(phrases)
	return slices.Compact(phrases)
}

// isPlainWord leaves out clitics, which would not read as they were written once set apart.
func isPlainWord(token string) bool {
	return english.IsWord(token) && token != "n't" && !strings.HasPrefix(token, "'")
}
