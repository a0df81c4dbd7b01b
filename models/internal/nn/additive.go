package nn

import "reins/models/tensor"

// Additive is the attention of Bahdanau et al. 2015: the score of h_j for s is v·tanh(W h_j + U s + b).
//
// It is computed as 2v·sigmoid(2(W h_j + U s + b)), which differs by a constant that
// softmax ignores. On AMD processors libtorch's tanh is several times slower.
type Additive struct {
	key, query *Linear
	v          *tensor.Tensor
}

// FreshAdditive compares states of size in within a given width.
func (l *Loader) FreshAdditive(name string, in, width int) Additive {
	return Additive{
		key:   l.FreshLinear(name+".key", in, width),
		query: l.FreshAffine(name+".query", in, width),
		v:     l.FreshWeight(name+".v", width, width),
	}
}

// Keys returns 2 W h_j.
func (a Additive) Keys(s *tensor.Scope, states *tensor.Tensor, pass *Pass) *tensor.Tensor {
	return s.Scale(a.key.Forward(s, states, pass), 2)
}

// Queries returns 2(U s + b).
func (a Additive) Queries(s *tensor.Scope, states *tensor.Tensor, pass *Pass) *tensor.Tensor {
	return s.Scale(a.query.Forward(s, states, pass), 2)
}

// Score broadcasts queries against keys, and sums over their last dimension.
func (a Additive) Score(s *tensor.Scope, queries, keys *tensor.Tensor) *tensor.Tensor {
	return s.MatMul(s.SigmoidOfSum(queries, keys), s.Scale(a.v, 2))
}
