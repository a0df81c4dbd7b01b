package decode

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"reins/engine/control"
	"reins/metrics"
	"reins/models/policy"
)

// layout places the part of a document that is read in the words and sentences that it spells.
type layout struct {
	text string
	// first is where the document starts among the source's tokens, of which there are size.
	first, size int
	// wordOf is by token of the document, and sentenceOf by word.
	wordOf, sentenceOf []int
}

func (w Writer) layoutOf(source *Source) *layout {
	if source.layout == nil {
		first, end := inside(w.Policy.Prompt("", nil, w.SourceTokens).Tokens, source.Tokens)
		read := source.Tokens[first:end]
		l := &layout{text: source.Text(read), first: first, size: len(source.Tokens), wordOf: w.WordOfEach(source, read)}
		for i, sentence := range metrics.Sentences(l.text) {
			l.sentenceOf = append(l.sentenceOf, slices.Repeat([]int{i}, metrics.WordCount(sentence))...)
		}
		source.layout = l
	}
	return source.layout
}

// inside returns the range of tokens that lie within the frame of an empty prompt, such as T5's "summarize:" and end token.
func inside(frame, tokens []int) (first, end int) {
	for first < min(len(frame), len(tokens)) && tokens[first] == frame[first] {
		first++
	}
	return first, max(first, len(tokens)-(len(frame)-first))
}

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

// spelling is a name's tokens at the start of a summary and further on. They
// differ where a summary's first word has no space before it, as BART's.
type spelling struct{ opening, later []int }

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

// afterSpace returns the tokens of a text that follows other words.
func afterSpace(vocabulary policy.Vocabulary, text string) []int {
	if tokens := vocabulary.Target(text); len(tokens) == 0 || strings.HasPrefix(vocabulary.Piece(tokens[0]), " ") {
		return tokens
	}
	return vocabulary.Target(" " + text)
}

// caseIn returns a name in the letter case of its first mention, unless some mention has it as it is.
func caseIn(words []string, mentions [][]int, name string) string {
	name = singleSpaced(name)
	lowered, length := strings.ToLower(name), utf8.RuneCountInString(name)
	var found []string
	for _, mention := range mentions {
		// Runes, since a capital may have more bytes than its small letter.
		span := []rune(strings.Join(words[mention[0]:mention[0]+len(mention)], " "))
		for start := 0; start+length <= len(span); start++ {
			if part := string(span[start : start+length]); strings.ToLower(part) == lowered {
				found = append(found, part)
			}
		}
	}
	if len(found) == 0 || slices.Contains(found, name) {
		return name
	}
	return found[0]
}

func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }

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

// after returns the spelling that suits a summary's tokens so far.
func (s spelling) after(written []int) []int {
	if len(written) < len(s.opening) && slices.Equal(written, s.opening[:len(written)]) {
		return s.opening
	}
	return s.later
}

// withHint adds a hint, unless no policy can write its token. A second copy would double its leaning.
func withHint(hints []policy.Hint, hint policy.Hint) []policy.Hint {
	if hint.Token < 0 || slices.Contains(hints, hint) {
		return hints
	}
	return append(hints, hint)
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
