package pointer

import (
	"math"
	"slices"

	"reins/models/internal/nn"
	"reins/models/policy"
	"reins/models/tensor"
)

type encoding struct {
	*Model
	memories []memory
	// initial is each source's s₀, as [sources, hidden].
	initial *tensor.Tensor
	// outputs counts the tokens of the source that has most.
	outputs int
	dropout float64
}

// memory is what the decoder attends to in one source.
type memory struct {
	tokens []int
	// outputs counts its vocabulary, temporary tokens included.
	outputs int
	// states is [tokens, hidden], and keys [1, tokens, attention].
	states, keys *tensor.Tensor
	// mask hides the marks of a prefix. It is nil without one.
	mask *tensor.Tensor
}

// Encode reads all sources in one batch: a GRU's cost lies in its steps more than its rows.
func (m *Model) Encode(s *tensor.Scope, sources []policy.Source, dropout float64) policy.Encoding {
	pass := nn.SourcePass(sources, 0)
	e := &encoding{Model: m, dropout: dropout}
	var states *tensor.Tensor
	s.Nested(func(inner *tensor.Scope) {
		x := m.embedding.Forward(inner, pass)
		forward, forwardLast := read(inner, x, pass, m.forward, false)
		backward, backwardLast := read(inner, x, pass, m.backward, true)
		states, e.initial = s.Cat(1, forward, backward), s.Cat(1, forwardLast, backwardLast)
	})
	keys := s.Split(m.toSource.keys(s, states, pass), pass.Lengths)
	for i, own := range s.Split(states, pass.Lengths) {
		tokens := sources[i].Tokens
		outputs := max(m.words.end(), slices.Max(tokens)+1)
		e.memories = append(e.memories, memory{
			tokens: tokens, outputs: outputs, mask: maskOfMarks(s, tokens),
			states: own, keys: s.Reshape(keys[i], 1, len(tokens), -1),
		})
		e.outputs = max(e.outputs, outputs)
	}
	return e
}

// read runs one direction of the encoder over x of [tokens, width]. It returns each token's state,
// and each row's last. A row is reversed within its own length, so padding always comes after it.
func read(s *tensor.Scope, x *tensor.Tensor, pass *nn.Pass, gru tensor.GRUWeights, reversed bool) (states, last *tensor.Tensor) {
	rows := len(pass.Lengths)
	tokenAt, placeOf, lastPlaces := make([]int, rows*pass.Longest), make([]int, x.Size(0)), make([]int, rows)
	if s.Err() != nil {
		return nil, nil
	}
	for row, span := range pass.Spans {
		for step := range span.Tokens {
			token, place := span.FirstToken+step, row*pass.Longest+step
			if reversed {
				token = span.FirstToken + span.Tokens - 1 - step
			}
			tokenAt[place], placeOf[token], lastPlaces[row] = token, place, place
		}
	}
	padded := s.Reshape(s.Rows(x, s.FromInts(tokenAt)), rows, pass.Longest, -1)
	all := s.Reshape(s.GRU(padded, s.Zeros(rows, gru.State.Size(1)), gru), rows*pass.Longest, -1)
	return s.Rows(all, s.FromInts(placeOf)), s.Rows(all, s.FromInts(lastPlaces))
}

func maskOfMarks(s *tensor.Scope, tokens []int) *tensor.Tensor {
	if slices.Min(tokens) >= 0 {
		return nil
	}
	mask := make([]float32, len(tokens))
	for i, token := range tokens {
		if token < 0 {
			mask[i] = float32(math.Inf(-1))
		}
	}
	return s.FromFloats(mask, len(mask))
}
