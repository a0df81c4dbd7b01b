package decode

import (
	"slices"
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
}

func (s *Source) copyIndex(tokenized bool) *copyIndex {
	if s.copies == nil {
		s.copies = &copyIndex{
			vocabulary: s.Vocabulary, tokenized: tokenized, words: metrics.Tokens(s.document, tokenized),
			tokens: s.Vocabulary.Target(s.document), places: map[int][]int{},
		}
		for place, token := range s.copies.tokens {
			s.copies.places[token] = append(s.copies.places[token], place)
		}
	}
	return s.copies
}

// follow moves a run's ends on by a token, or starts a new run if none goes on so.
func (c *copyIndex) follow(ends []int, token int) (next []int) {
	for _, end := range ends {
		if end+1 < len(c.tokens) && c.tokens[end+1] == token {
			next = append(next, end+1)
		}
	}
	if next == nil {
		return c.places[token]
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

// hints lists the tokens that would add a word to the run. One that only finishes a word adds none.
func (c *copyIndex) hints(d draft) (hints []policy.Hint) {
	for _, end := range d.copied {
		if end+1 == len(c.tokens) || c.tokens[end+1] < 0 {
			continue
		}
		hint := policy.Hint{Token: c.tokens[end+1], Effect: policy.CopiesWord}
		piece := c.vocabulary.Piece(hint.Token)
		first, _ := utf8.DecodeRuneInString(strings.TrimSpace(piece))
		switch {
		case strings.ContainsRune(".,;:!?", first):
			hint.Effect = policy.CopiesPunctuation
		case !strings.HasPrefix(piece, " "):
			continue
		case unicode.IsUpper(first) || unicode.IsDigit(first):
			hint.Effect = policy.CopiesName
		}
		if !slices.Contains(hints, hint) {
			hints = append(hints, hint)
		}
	}
	return hints
}
