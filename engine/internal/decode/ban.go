package decode

import (
	"math"
	"strings"
	"unicode"

	"reins/models/tensor"
)

// ban rules out the tokens that the options forbid. Free decoding bans none.
func (s *search) ban(scope *tensor.Scope, logits *tensor.Tensor) *tensor.Tensor {
	if !s.options.Strict && !s.options.BlockTrigrams || scope.Err() != nil {
		return logits
	}
	vocabulary := logits.Size(1)
	mask := make([]float32, len(s.live)*vocabulary)
	for i, h := range s.live {
		forbid := func(tokens []int) {
			for _, token := range tokens {
				mask[i*vocabulary+token] = float32(math.Inf(-1))
			}
		}
		if s.options.Strict {
			forbid(s.outsideWindow(h, vocabulary))
		}
		if s.options.BlockTrigrams {
			forbid(repeatingTrigram(h.tokens))
		}
	}
	return scope.Add(logits, scope.FromFloats(mask, len(s.live), vocabulary))
}

// outsideWindow lists the tokens that would end a summary too early, or begin a word too many.
func (s *search) outsideWindow(h hypothesis, vocabulary int) []int {
	source := s.guides[h.row].source
	window := s.Bins.Window(s.guides[h.row].request)
	if h.written.words < window.Min {
		return []int{s.Policy.End()}
	}
	if h.written.words < window.Max {
		return nil
	}
	if source.wordBreaks == nil {
		for token := range vocabulary {
			if strings.ContainsFunc(source.Vocabulary.Piece(token), unicode.IsSpace) {
				source.wordBreaks = append(source.wordBreaks, token)
			}
		}
	}
	return source.wordBreaks
}

// repeatingTrigram lists the tokens that have followed the last two before.
func repeatingTrigram(tokens []int) (repeats []int) {
	n := len(tokens)
	for i := 0; i+2 < n; i++ {
		if tokens[i] == tokens[n-2] && tokens[i+1] == tokens[n-1] {
			repeats = append(repeats, tokens[i+2])
		}
	}
	return repeats
}
