package english

import (
	"slices"
	"strings"

	"reins/metrics"
)

const (
	// shortestSentence is the fewest words that a summary's last sentence may have.
	shortestSentence = 4
	// contextWords is how much of an ending is looked for in the document.
	contextWords = 3
)

// IsWhole reports whether a sentence has a stop and a main verb, and breaks off no phrase of its document.
func IsWhole(sentence, document string) bool {
	tokens := metrics.Tokens(sentence, false)
	end := len(tokens)
	for end > 0 && !IsWord(tokens[end-1]) {
		end--
	}
	body, closing := tokens[:end], strings.Join(tokens[end:], "")
	if !strings.ContainsAny(closing, ".!?") || strings.ContainsAny(closing, ",;:-(") {
		return false
	}
	if len(slices.DeleteFunc(slices.Clone(body), func(token string) bool { return !IsWord(token) })) < shortestSentence {
		return false
	}
	return !Danglers[body[end-1]] && hasMainVerb(body) && !cutsPhrase(body, metrics.Tokens(document, false))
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
		continues := i+1 < len(document) && IsWord(document[i+1]) && !Openers[document[i+1]]
		cut = continues && (cut || matched > longest)
		longest = matched
	}
	return cut
}
