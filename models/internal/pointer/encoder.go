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
	// queries has each source's names, for QueryAtt and SD2.
	memories, queries []memory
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
	e := &encoding{Model: m, dropout: dropout}
	if m.query != nil {
		var queries []policy.Source
		queries, sources = partQueries(sources)
		e.queries, _ = m.remember(s, queries, m.query.forward, m.query.backward, m.query.attention)
	}
	e.memories, e.initial = m.remember(s, sources, m.forward, m.backward, m.toSource)
	for i, source := range sources {
		memory := &e.memories[i]
		memory.tokens, memory.mask = source.Tokens, maskOfMarks(s, source.Tokens)
		memory.outputs = max(m.words.end(), slices.Max(source.Tokens)+1)
		e.outputs = max(e.outputs, memory.outputs)
	}
	return e
}

// remember reads texts both ways. It returns each one's states with their keys, and the two final states as [texts, hidden].
func (m *Model) remember(s *tensor.Scope, texts []policy.Source, forwardGRU, backwardGRU tensor.GRUWeights, reader attention) (memories []memory, final *tensor.Tensor) {
	pass := nn.SourcePass(texts, 0)
	encoder := nn.Bidirectional{Forward: nn.GRURecurrence(forwardGRU), Backward: nn.GRURecurrence(backwardGRU)}
	var states *tensor.Tensor
	s.Nested(func(inner *tensor.Scope) {
		states, final = encoder.Read(inner, m.embedding.Forward(inner, pass), pass)
		states, final = s.Adopt(states), s.Adopt(final)
	})
	keys := s.Split(reader.Keys(s, states, pass), pass.Lengths)
	for i, own := range s.Split(states, pass.Lengths) {
		memories = append(memories, memory{states: own, keys: s.Reshape(keys[i], 1, pass.Lengths[i], -1)})
	}
	return memories, final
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
