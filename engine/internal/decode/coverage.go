package decode

import (
	"fmt"
	"slices"
	"strings"

	"reins/engine/control"
	"reins/metrics"
	"reins/models/policy"
)

// patienceWords is how long a summary of no set length may go on for a name. A
// policy that cannot find one would otherwise ramble until it broke off.
const patienceWords = 40

// nameGuide follows which of a request's names a draft has given.
type nameGuide struct {
	*layout
	names []string
	// timed is true when a countdown will end the summary.
	timed bool
	// For each name: its tokens as the source spells it, and the words of each mention there.
	spellings []spelling
	mentions  [][][]int
	// marks are kept by the names owed, which change only a few times in a summary.
	marks map[string][]policy.Mark
}

func newNameGuide(w Writer, source *Source, request control.Request) *nameGuide {
	g := &nameGuide{layout: w.layoutOf(source), names: request.Entities, timed: w.Counting() && request.AsksLength(), marks: map[string][]policy.Mark{}}
	words := strings.Fields(g.text)
	for _, name := range g.names {
		mentions := control.Occurrences(g.text, name)
		name = caseIn(words, mentions, name)
		g.spellings = append(g.spellings, spelling{source.Vocabulary.Target(name), afterSpace(source.Vocabulary, name)})
		g.mentions = append(g.mentions, mentions)
	}
	return g
}

func (g *nameGuide) cue(d draft) (policy.Coverage, []policy.Hint) {
	var missing []string
	if g.timed || !outOfPatience(d) {
		missing = control.Missing(d.text, g.names)
	}
	var owed []int
	var hints []policy.Hint
	for i, name := range g.names {
		tokens, effect := g.spellings[i].after(d.tokens), policy.BeginsGivenName
		if slices.Contains(missing, name) {
			if owed, effect = append(owed, i), policy.BeginsOwedName; len(owed) == 1 {
				effect = policy.BeginsNextName
			}
			if begun := overlap(d.tokens, tokens); begun > 0 {
				tokens, effect = tokens[begun:], policy.ContinuesName
			}
		}
		if len(tokens) > 0 {
			hints = withHint(hints, policy.Hint{Token: tokens[0], Effect: effect})
		}
	}
	key := fmt.Sprint(owed)
	if g.marks[key] == nil {
		g.marks[key] = g.mark(owed)
	}
	return policy.Coverage{On: true, Owed: len(owed), Between: betweenSentences(d.text), Marks: g.marks[key]}, hints
}

// withHint adds a hint, unless no policy can write its token. A second copy would double its leaning.
func withHint(hints []policy.Hint, hint policy.Hint) []policy.Hint {
	if hint.Token < 0 || slices.Contains(hints, hint) {
		return hints
	}
	return append(hints, hint)
}

// outOfPatience reports whether a draft has patienceWords in whole sentences.
func outOfPatience(d draft) bool {
	if d.written.words < patienceWords {
		return false
	}
	if betweenSentences(d.text) {
		return true
	}
	sentences := metrics.Sentences(d.text)
	return len(sentences) == 0 || d.written.words-metrics.WordCount(sentences[len(sentences)-1]) >= patienceWords
}

func betweenSentences(text string) bool {
	text = strings.TrimRight(text, ` "'”’)`)
	return text == "" || strings.ContainsAny(text[len(text)-1:], ".!?")
}

// mark describes each token of the source, given the names owed.
func (g *nameGuide) mark(owed []int) []policy.Mark {
	words := make([]policy.Mark, len(g.sentenceOf))
	owedIn, hasNext := map[int]int{}, map[int]bool{}
	for i, mentions := range g.mentions {
		mark, sentences := policy.InGivenName, map[int]bool{}
		if slices.Contains(owed, i) {
			if mark = policy.InOwedName; i == owed[0] {
				mark |= policy.InNextName
			}
		}
		for _, word := range slices.Concat(mentions...) {
			words[word] |= mark
			sentences[g.sentenceOf[word]] = true
		}
		for sentence := range sentences {
			if mark != policy.InGivenName {
				owedIn[sentence]++
				hasNext[sentence] = hasNext[sentence] || i == owed[0]
			}
		}
	}
	g.markSentences(words, owedIn, hasNext)
	marks := make([]policy.Mark, g.size)
	for token, word := range g.wordOf {
		if word < len(words) {
			marks[g.first+token] = words[word]
		}
	}
	return marks
}

func (g *nameGuide) markSentences(words []policy.Mark, owedIn map[int]int, hasNext map[int]bool) {
	best := -1
	for _, sentence := range g.sentenceOf {
		if hasNext[sentence] && owedIn[sentence] > owedIn[best] {
			best = sentence
		}
	}
	for word, sentence := range slices.Backward(g.sentenceOf) {
		if hasNext[sentence] {
			words[word] |= policy.InNextNameSentence
		}
		if sentence == best {
			if words[word] |= policy.InBestSentence; word == 0 || g.sentenceOf[word-1] != best {
				words[word] |= policy.OpensBestSentence
			}
		}
		if next := word + 1; next < len(words) && g.sentenceOf[next] == sentence && words[next]&(policy.InOwedName|policy.BeforeOwedName) != 0 {
			words[word] |= policy.BeforeOwedName
		}
	}
}
