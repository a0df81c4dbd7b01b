package nn

import (
	"reins/models/policy"
	"reins/models/tensor"
)

// Linear is an affine map of [tokens, in] to [tokens, out], with an optional
// low-rank adapter (Hu et al. 2021).
type Linear struct {
	name         string
	weight, bias *tensor.Tensor
	gain         float64
	down, up     *tensor.Tensor
	adapterScale float64
}

// Forward applies the layer, and its adapter if the pass is over summaries.
func (l *Linear) Forward(s *tensor.Scope, x *tensor.Tensor, pass *Pass) *tensor.Tensor {
	y := s.PackedLinear(x, l.weight, l.bias)
	if l.down == nil || !pass.adapted {
		return y
	}
	low := s.Scale(s.Linear(x, l.down, nil), l.adapterScale)
	return s.Add(y, s.Linear(low, l.up, nil))
}

// Norm is layer normalisation, or RMS normalisation if it has no bias.
type Norm struct {
	name         string
	weight, bias *tensor.Tensor
	epsilon      float64
	countdown    *tensor.Tensor
}

// Forward normalises x. This is where the countdown enters a network: it shifts
// the normalised values, whose scale is the same in every layer.
func (n *Norm) Forward(s *tensor.Scope, x *tensor.Tensor, pass *Pass) *tensor.Tensor {
	if n.bias == nil {
		x = s.RMSNorm(x, n.weight, n.epsilon)
	} else {
		x = s.LayerNorm(x, n.weight, n.bias, n.epsilon)
	}
	if n.countdown == nil || pass.countdown == nil {
		return x
	}
	return s.Add(x, s.Mul(s.MatMul(pass.countdown, n.countdown), n.weight))
}

// Embedding looks up tokens.
type Embedding struct {
	// Table is [vocabulary, width].
	Table    *tensor.Tensor
	bins     *tensor.Tensor
	binScale float64
}

// Forward embeds the tokens of a pass. This is where a control token enters a
// network: it is the embedding of an ordinary token plus one learned for the bin.
func (e *Embedding) Forward(s *tensor.Scope, pass *Pass) *tensor.Tensor {
	x := s.Rows(e.Table, s.FromInts(pass.tokens))
	if e.bins == nil || !pass.adapted || pass.Past > 0 {
		return x
	}
	count := e.bins.Size(0)
	chosen := perInput(s, pass.inputs, count, func(input policy.Input, row []float32) {
		if input.Bin > 0 {
			row[input.Bin-1] = float32(e.binScale)
		}
	})
	return s.Add(x, s.MatMul(chosen, e.bins))
}

// perInput builds [inputs, width] from a function that fills each row.
func perInput(s *tensor.Scope, inputs []policy.Input, width int, fill func(policy.Input, []float32)) *tensor.Tensor {
	values := make([]float32, len(inputs)*width)
	for i, input := range inputs {
		fill(input, values[i*width:(i+1)*width])
	}
	return s.FromFloats(values, len(inputs), width)
}
