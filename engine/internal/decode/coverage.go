package decode

import (
	"fmt"
	"slices"
	"strings"

	"reins/engine/control"
	"reins/metrics"
	"reins/models/policy"
)

// layout places a source's tokens in the words and sentences that they spell.
type layout struct {
	text string
	// wordOf is by token, and sentenceOf by word.
	wordOf, sentenceOf []int
}

func (w Writer) layoutOf(source *Source) *layout {
	if source.layout == nil {
		l := &layout{text: source.Text(source.Tokens), wordOf: w.WordOfEach(source, source.Tokens)}
		for i, sentence := range metrics.Sentences(l.text) {
			l.sentenceOf = append(l.sentenceOf, slices.Repeat([]int{i}, metrics.WordCount(sentence))...)
		}
		source.layout = l
	}
	return source.layout
}

// nameGuide follows which of a request's names a draft has given.
type nameGuide struct {
	*layout
	names []string
	// For each name: its tokens as the source spells it, and the words of each mention there.
	spellings [][]int
	mentions  [][][]int
	// marks are kept by the names owed, which change only a few times in a summary.
	marks map[string][]policy.Mark
}

func newNameGuide(w Writer, source *Source, names []string) *nameGuide {
	g := &nameGuide{layout: w.layoutOf(source), names: names, marks: map[string][]policy.Mark{}}
	for _, name := range names {
		g.spellings = append(g.spellings, source.Vocabulary.Target(spellingIn(g.text, name)))
		g.mentions = append(g.mentions, control.Occurrences(g.text, name))
	}
	return g
}

// spellingIn returns a name in the letter case that a text gives it.
func spellingIn(text, name string) string {
	if strings.Contains(text, name) {
		return name
	}
	for start := range text[:max(len(text)-len(name)+1, 0)] {
		if part := text[start : start+len(name)]; strings.EqualFold(part, name) && (start == 0 || text[start-1] == ' ') {
			return part
		}
	}
	return name
}

func (g *nameGuide) cue(d draft) (policy.Coverage, []policy.Hint) {
	missing := control.Missing(d.text, g.names)
	var owed []int
	var hints []policy.Hint
	for i, name := range g.names {
		spelling, begins := g.spellings[i], policy.BeginsGivenName
		if slices.Contains(missing, name) {
			if owed, begins = append(owed, i), policy.BeginsOwedName; len(owed) == 1 {
				begins = policy.BeginsNextName
			}
			if begun := overlap(d.tokens, spelling); begun > 0 {
				spelling, begins = spelling[begun:], policy.ContinuesName
			}
		}
		if len(spelling) > 0 && spelling[0] >= 0 {
			hints = append(hints, policy.Hint{Token: spelling[0], Effect: begins})
		}
	}
	key := fmt.Sprint(owed)
	if g.marks[key] == nil {
		g.marks[key] = g.mark(owed)
	}
	return policy.Coverage{On: true, Owed: len(owed), Between: betweenSentences(d.text), Marks: g.marks[key]}, hints
}

// overlap is the length of the longest beginning of a spelling, short of all of it, that tokens end in.
func overlap(tokens, spelling []int) int {
	for n := min(len(spelling)-1, len(tokens)); n > 0; n-- {
		if slices.Equal(tokens[len(tokens)-n:], spelling[:n]) {
			return n
		}
	}
	return 0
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
	marks := make([]policy.Mark, len(g.wordOf))
	for token, word := range g.wordOf {
		if word < len(words) {
			marks[token] = words[word]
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
