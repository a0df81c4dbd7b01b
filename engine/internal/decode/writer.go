// Package decode makes a policy write: greedily, by sampling or by beam search.
// It also scores given summaries, with the conditioning they would be written under.
package decode

import (
	"strings"
	"unicode"

	"reins/engine/control"
	"reins/models/policy"
)

// Signal is the way a policy is told the length asked for.
type Signal string

// The signals. A policy without length control has none.
const (
	// Countdown gives the words left at every step.
	Countdown Signal = "countdown"
	// Token gives one control token before the first step.
	Token Signal = "token"
)

// Vocabulary turns tokens into text.
type Vocabulary interface {
	// Piece returns what a token adds to a text.
	Piece(token int) string
	Decode(tokens []int) string
}

// Writer is a policy with what it takes to put a request to it.
type Writer struct {
	Policy     policy.Policy
	Vocabulary Vocabulary
	Bins       control.Bins
	Signal     Signal
}

// Row is one summary to write or score. Its seed also decides its random draws.
type Row struct {
	policy.Row
	Request control.Request
}

// start returns the inputs that come before a row's first token.
func (w Writer) start(request control.Request) []policy.Input {
	bin := 0
	if w.Signal == Token {
		if bin = request.Length; request.Words != 0 {
			bin = w.Bins.Of(request.Words)
		}
	}
	inputs := w.Policy.Start(bin)
	for i := range inputs {
		inputs[i].Countdown = w.countdown(request, wordCounter{})
	}
	return inputs
}

// countdown counts to both edges of the lengths asked for rather than to one
// number, which leaves the policy free to stop where a sentence does.
func (w Writer) countdown(request control.Request, written wordCounter) policy.Countdown {
	if w.Signal != Countdown || !request.AsksLength() {
		return policy.Countdown{}
	}
	window := w.Aim(request)
	return policy.Countdown{On: true, ToMin: window.Min - written.begun(), ToMax: window.Max - written.begun()}
}

// Aim returns the lengths that the countdown leads to. The last bin has no upper
// edge, but it is given one: a policy that is never told to stop learns not to.
func (w Writer) Aim(request control.Request) control.Window {
	const lastBinWords = 12
	window := w.Bins.Window(request)
	if window.Max == control.Unbounded {
		window.Max = window.Min + lastBinWords
	}
	return window
}

func (w Writer) text(tokens []int) string { return strings.TrimSpace(w.Vocabulary.Decode(tokens)) }

// WordOfEach returns, for each token, the whitespace-separated word that it is
// part of or leads into. The end token comes after the last word.
func (w Writer) WordOfEach(tokens []int) []int {
	words := make([]int, len(tokens))
	var written wordCounter
	for i, token := range tokens {
		written = written.after(w.Vocabulary.Piece(token))
		if words[i] = max(written.begun()-1, 0); token == w.Policy.End() {
			words[i] = written.words
		}
	}
	return words
}

// wordCounter counts words as their pieces arrive.
type wordCounter struct {
	words int
	// open is true when the text ends in a space.
	open bool
}

func (c wordCounter) after(piece string) wordCounter {
	for _, r := range piece {
		space := unicode.IsSpace(r)
		if !space && (c.open || c.words == 0) {
			c.words++
		}
		c.open = space
	}
	return c
}

// begun includes the word that a final space promises.
func (c wordCounter) begun() int {
	if c.open {
		return c.words + 1
	}
	return c.words
}

func policyRows(rows []Row) []policy.Row {
	plain := make([]policy.Row, len(rows))
	for i, row := range rows {
		plain[i] = row.Row
	}
	return plain
}
