package decode

import (
	"errors"
	"slices"

	"reins/models/policy"
)

// ErrNotFinite is returned when a policy's predictions are not numbers.
var ErrNotFinite = errors.New("the model's predictions are not finite: its weights are damaged or have diverged")

// search is the bookkeeping of Write: what is still being written, and the best
// finished summary of each row.
type search struct {
	Writer
	rows    []Row
	options Options
	live    []hypothesis
	best    []*Result
	// wordBreaks lists the tokens that hold a space, once strict decoding needs them.
	wordBreaks []int
}

// advance applies a step's choices, and returns the parent of each hypothesis still live.
func (s *search) advance(choices []choice) (parents []int) {
	before := s.live
	s.live = nil
	for _, c := range choices {
		parent := before[c.parent]
		// A score only falls, so what trails a finished summary cannot win.
		if best := s.best[parent.row]; best != nil && c.score <= best.LogProbability {
			continue
		}
		tokens := append(slices.Clip(parent.tokens), c.token)
		if ended := c.token == s.Policy.End(); ended || len(tokens) >= s.options.Limit(s.rows[parent.row].Request) {
			s.best[parent.row] = &Result{Tokens: tokens, Capped: !ended, Text: s.text(tokens), LogProbability: c.score}
			continue
		}
		written := parent.written.after(s.Vocabulary.Piece(c.token))
		s.live = append(s.live, hypothesis{row: parent.row, tokens: tokens, written: written, score: c.score})
		parents = append(parents, c.parent)
	}
	s.report(before)
	return parents
}

// report tells the caller about each row that was live before the step.
func (s *search) report(before []hypothesis) {
	for i, h := range before {
		if i > 0 && before[i-1].row == h.row {
			continue
		}
		leader := slices.IndexFunc(s.live, func(other hypothesis) bool { return other.row == h.row })
		switch {
		case leader >= 0 && s.options.Partial != nil:
			s.options.Partial(h.row, s.text(s.live[leader].tokens))
		case leader < 0 && s.options.Finished != nil && s.best[h.row] != nil:
			s.options.Finished(h.row, *s.best[h.row])
		}
	}
}

func (s *search) nextInputs() [][]policy.Input {
	inputs := make([][]policy.Input, len(s.live))
	for i, h := range s.live {
		inputs[i] = []policy.Input{{Token: h.tokens[len(h.tokens)-1], Countdown: s.countdown(s.rows[h.row].Request, h.written)}}
	}
	return inputs
}

func (s *search) results() ([]Result, error) {
	results := make([]Result, len(s.best))
	for i, best := range s.best {
		if best == nil {
			return nil, ErrNotFinite
		}
		results[i] = *best
	}
	return results, nil
}
