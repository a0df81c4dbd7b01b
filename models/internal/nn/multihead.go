package nn

import (
	"reins/models/policy"
	"reins/models/tensor"
)

// MultiHead is the attention of an encoder-decoder (Vaswani et al. 2017), on
// [tokens, width]. The norm and the residual around it are the caller's.
type MultiHead struct {
	Query, Key, Value, Out *Linear
	Heads                  int
	Scale                  float64
	// Focus acts when attending to sources.
	Focus Focus
}

// ToSelf lets each row look at its own tokens, and at the earlier ones that withPast adds.
// The bias may be nil.
func (a MultiHead) ToSelf(s *tensor.Scope, x *tensor.Tensor, pass *Pass, bias *tensor.Tensor, withPast func(Memory) Memory) *tensor.Tensor {
	memory := withPast(a.remember(s, x, pass))
	query := pass.ByRow(s, a.Query.Forward(s, x, pass), a.Heads)
	attended := s.Attention(query, memory.Keys, memory.Values, tensor.Scoring{Scale: a.Scale, Bias: bias})
	return pass.Dropout(s, a.Out.Forward(s, pass.FromRows(s, attended), pass))
}

// NoPast is the withPast of ToSelf for a text that is read at once.
func NoPast(own Memory) Memory { return own }

// ToSources lets all rows of a source look at its one memory together.
func (a MultiHead) ToSources(s *tensor.Scope, x *tensor.Tensor, pass *Pass, bySource []Memory) *tensor.Tensor {
	query := a.Query.Forward(s, x, pass)
	attended := pass.EachSpan(s, func(span Span) *tensor.Tensor {
		memory := bySource[span.Source]
		return s.Attention(span.Heads(s, query, a.Heads), memory.Keys, memory.Values, tensor.Scoring{Scale: a.Scale, Bias: a.Focus.Bias(s, x, span)})
	})
	return pass.Dropout(s, a.Out.Forward(s, attended, pass))
}

// remember projects x to keys and values of [rows, heads, tokens, size].
func (a MultiHead) remember(s *tensor.Scope, x *tensor.Tensor, pass *Pass) Memory {
	project := func(layer *Linear) *tensor.Tensor {
		return s.Compute(func(s *tensor.Scope) *tensor.Tensor {
			return s.Contiguous(pass.ByRow(s, layer.Forward(s, x, pass), a.Heads))
		})
	}
	return Memory{Keys: project(a.Key), Values: project(a.Value)}
}

// RememberSources runs an encoder, and returns each cross-attention's memory of each source.
func RememberSources(s *tensor.Scope, sources []policy.Source, dropout float64, read func(*tensor.Scope, *Pass) *tensor.Tensor, readers []MultiHead) [][]Memory {
	memories := make([][]Memory, len(readers))
	// One at a time: a document has rows enough to fill the processor, and needs no padding.
	for _, source := range sources {
		pass := SourcePass([]policy.Source{source}, dropout)
		states := s.Compute(func(s *tensor.Scope) *tensor.Tensor { return read(s, pass) })
		for i, reader := range readers {
			memories[i] = append(memories[i], reader.remember(s, states, pass))
		}
	}
	return memories
}
