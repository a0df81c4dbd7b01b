package pointer

import (
	"reins/models/internal/nn"
	"reins/models/tensor"
)

// attention lets many queries look at one text.
type attention struct{ nn.Additive }

func newAttention(l *nn.Loader, name string, in, width int) attention {
	return attention{l.FreshAdditive(name, in, width)}
}

// over returns the context of each of [queries, width] in one text, and its weights. The bias may be nil.
func (a attention) over(s *tensor.Scope, queries *tensor.Tensor, text memory, bias *tensor.Tensor) (contexts, weights *tensor.Tensor) {
	scores := plus(s, plus(s, a.scores(s, queries, text.keys), text.mask), bias)
	weights = s.Softmax(s.Reshape(scores, queries.Size(0), -1))
	return s.MatMul(weights, text.states), weights
}

// scores maps keys of [groups, count, width], and as many queries for each group, to [groups, queries, count].
func (a attention) scores(s *tensor.Scope, queries, keys *tensor.Tensor) *tensor.Tensor {
	groups, width := keys.Size(0), keys.Size(2)
	return s.Compute(func(s *tensor.Scope) *tensor.Tensor {
		return a.Score(s, s.Reshape(queries, groups, -1, 1, width), s.Reshape(keys, groups, 1, -1, width))
	})
}
