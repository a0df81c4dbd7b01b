package pointer

import (
	"reins/models/internal/nn"
	"reins/models/tensor"
)

// attention is additive (Bahdanau et al. 2015): the score of h_j for s is v·tanh(W h_j + U s + b).
type attention struct {
	key, query *nn.Linear
	v          *tensor.Tensor
}

func newAttention(l *nn.Loader, name string, in, width int) attention {
	return attention{
		key:   l.FreshLinear(name+".key", in, width),
		query: l.FreshAffine(name+".query", in, width),
		v:     l.FreshWeight(name+".v", width, width),
	}
}

// scores maps projected queries and keys, each [groups, count, width], to [groups, queries, keys].
func (a attention) scores(s *tensor.Scope, queries, keys *tensor.Tensor) *tensor.Tensor {
	groups, width := keys.Size(0), keys.Size(2)
	return s.Compute(func(s *tensor.Scope) *tensor.Tensor {
		pairs := s.Add(s.Reshape(queries, groups, -1, 1, width), s.Reshape(keys, groups, 1, -1, width))
		return s.MatMul(s.Tanh(pairs), a.v)
	})
}
