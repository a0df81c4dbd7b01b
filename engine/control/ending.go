package control

import (
	"slices"
	"strings"
	"unicode"

	"reins/metrics"
)

const (
	// shortestSentence is the fewest words that a summary's last sentence may have.
	shortestSentence = 4
	// contextWords is how much of an ending is looked for in the document.
	contextWords = 3
)

// brokenEnding is 1 unless the summary ends on a whole sentence. A final stop
// is not enough, since a policy soon learns to put one wherever its words run
// out. It is a heuristic for English, and errs towards calling an ending broken.
func brokenEnding(e Episode) Cost {
	sentences := metrics.Sentences(e.Summary)
	if len(sentences) > 0 && isWhole(sentences[len(sentences)-1], e.Document) {
		return Cost{}
	}
	words := metrics.WordCount(e.Summary)
	return Cost{Value: 1, Words: wordRange(words-2, words)}
}

func isWhole(sentence, document string) bool {
	tokens := metrics.Tokens(sentence, false)
	end := len(tokens)
	for end > 0 && !isWord(tokens[end-1]) {
		end--
	}
	body, closing := tokens[:end], strings.Join(tokens[end:], "")
	if !strings.ContainsAny(closing, ".!?") || strings.ContainsAny(closing, ",;:-(") {
		return false
	}
	if len(slices.DeleteFunc(slices.Clone(body), func(token string) bool { return !isWord(token) })) < shortestSentence {
		return false
	}
	return !danglers[body[end-1]] && hasMainVerb(body) && !cutsPhrase(body, metrics.Tokens(document, false))
}

// hasMainVerb reports whether there are more groups of verbs than relative clauses to use them up.
func hasMainVerb(sentence []string) bool {
	spare, inGroup := 0, false
	for _, token := range sentence {
		verb := verbs[token] || verbs[strings.TrimSuffix(token, "s")] || (len(token) > 3 && strings.HasSuffix(token, "ed") && !strings.Contains(token, "-"))
		switch {
		case verb && !inGroup:
			spare++
		case token == "who" || token == "whose" || token == "which":
			spare--
		}
		inGroup = verb
	}
	return spare > 0
}

// cutsPhrase reports whether a sentence's last words are taken from the
// document, which goes on with the same phrase wherever they match best.
func cutsPhrase(sentence, document []string) bool {
	longest, cut := 0, false
	for i := range document {
		matched := 0
		for matched < min(contextWords, len(sentence), i+1) && document[i-matched] == sentence[len(sentence)-1-matched] {
			matched++
		}
		if matched == 0 || matched < longest {
			continue
		}
		continues := i+1 < len(document) && isWord(document[i+1]) && !openers[document[i+1]]
		cut = continues && (cut || matched > longest)
		longest = matched
	}
	return cut
}

func isWord(token string) bool {
	return strings.ContainsFunc(token, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
