package decode

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"reins/engine/control"
	"reins/metrics"
	"reins/models/policy"
)

// copyIndex is a whole document, ready to say what a draft has copied and could copy next.
type copyIndex struct {
	vocabulary policy.Vocabulary
	tokenized  bool
	// words are those that density is measured in, and tokens the policy's.
	words  []string
	tokens []int
	places map[int][]int
	// ahead is, for each token, the text from it on.
	ahead []string
}

func (s *Source) copyIndex(tokenized bool) *copyIndex {
	if s.copies == nil {
		// A summary has spaces where its document has line breaks.
		tokens := s.Vocabulary.Target(singleSpaced(s.document))
		c := &copyIndex{vocabulary: s.Vocabulary, tokenized: tokenized, words: metrics.Tokens(s.document, tokenized), tokens: tokens, places: map[int][]int{}}
		pieces := make([]string, len(tokens))
		for place, token := range tokens {
			if pieces[place] = s.Vocabulary.Piece(token); token != policy.Unknown {
				c.places[token] = append(c.places[token], place)
			}
		}
		text := strings.Join(pieces, "")
		for _, piece := range pieces {
			c.ahead, text = append(c.ahead, text), text[len(piece):]
		}
		s.copies = c
	}
	return s.copies
}

// follow moves a run's ends on by a token, or starts a new run if none goes on so.
func (c *copyIndex) follow(ends []int, token int) []int {
	if next := extendRun(c.tokens, ends, token); next != nil {
		return next
	}
	return c.places[token]
}

// extendRun moves on the ends of a run that a document follows with the token, and drops the others.
func extendRun(document, ends []int, token int) (next []int) {
	for _, end := range ends {
		if end+1 < len(document) && document[end+1] == token {
			next = append(next, end+1)
		}
	}
	return next
}

func (c *copyIndex) cue(d draft, bin int) policy.Copying {
	copying := control.MeasureCopying(c.words, d.text, c.tokenized)
	// Bin 1 has no upper edge, so it is told how far it is from its lower one.
	cue := policy.Copying{Bin: bin, Room: copying.Room(max(bin, 2))}
	if n := len(copying.Fragments); n > 0 {
		if last := copying.Fragments[n-1]; last.Summary+last.Length == len(copying.Tokens) {
			cue.Run = last.Length
		}
	}
	return cue
}

// hints lists the tokens that would add a word to the run.
func (c *copyIndex) hints(d draft) (hints []policy.Hint) {
	for _, end := range c.runEnds(d) {
		if end+1 == len(c.tokens) {
			continue
		}
		if effect, adds := copyEffect(c.ahead[end+1]); adds {
			hints = withHint(hints, policy.Hint{Token: c.tokens[end+1], Effect: effect})
		}
	}
	return hints
}

// runEnds also finds a first word that has no space before it, and so other tokens than within the document.
func (c *copyIndex) runEnds(d draft) []int {
	if d.written.words != 1 || strings.HasPrefix(d.text, " ") {
		return d.copied
	}
	var ends []int
	for _, token := range afterSpace(c.vocabulary, d.text) {
		ends = c.follow(ends, token)
	}
	return append(ends, d.copied...)
}

// copyEffect says what the first token of a text would add. It takes the text,
// since that token may be a bare space or part of a character. One that only
// goes on with a word or a number adds nothing.
func copyEffect(ahead string) (effect policy.Effect, adds bool) {
	word, spaced := strings.CutPrefix(ahead, " ")
	first, size := utf8.DecodeRuneInString(word)
	second, _ := utf8.DecodeRuneInString(word[size:])
	switch {
	case strings.ContainsRune(".,;:!?", first) && !unicode.IsLetter(second) && !unicode.IsDigit(second):
		return policy.CopiesPunctuation, true
	case unicode.IsUpper(first) || unicode.IsDigit(first):
		return policy.CopiesName, spaced
	}
	return policy.CopiesWord, spaced
}
