package tensor

import (
	"sync"

	"github.com/sugarme/gotch/libtch"

	"reins/models/tensor/internal/native"
)

// fewRows is where MKL's product catches up with oneDNN's on packed weights.
const fewRows = 64

var canPack = sync.OnceValue(native.CanPack)

// Linear returns x·weightᵀ + bias, for a weight of [out, in]. The bias may be nil.
func (s *Scope) Linear(x, weight, bias *Tensor) *Tensor {
	return s.apply(func(out *libtch.Ctensor) { libtch.AtgLinear(out, x.handle, weight.handle, bias.raw()) }, x, weight)
}

// PackedLinear is Linear for a large, long-lived weight and x of [rows, in].
// For the few rows of a decoding step it keeps and uses a packed copy of the
// weight, which is more than twice as fast on a processor.
func (s *Scope) PackedLinear(x, weight, bias *Tensor) *Tensor {
	if s.gradients || s.device.CUDA || x.Size(0) > fewRows || !canPack() || !s.ready(x, weight) {
		return s.Linear(x, weight, bias)
	}
	if weight.packed == nil {
		packed, err := native.Pack(weight.native(), fewRows/4)
		if err != nil {
			s.failInLibtorch(err)
			return nil
		}
		weight.packed = libtch.Ctensor(packed)
	}
	return s.applyNative(func() (native.Handle, error) {
		return native.PackedLinear(x.native(), native.Handle(weight.packed), bias.native())
	})
}

// LayerNorm normalises the last dimension, then scales and shifts it.
func (s *Scope) LayerNorm(x, weight, bias *Tensor, epsilon float64) *Tensor {
	width := []int64{int64(x.Size(-1))}
	return s.apply(func(out *libtch.Ctensor) {
		libtch.AtgLayerNorm(out, x.handle, width, 1, weight.handle, bias.handle, epsilon, 0)
	}, x, weight, bias)
}

// RMSNorm scales the last dimension to a root mean square of 1, then by weight.
func (s *Scope) RMSNorm(x, weight *Tensor, epsilon float64) *Tensor {
	meanSquare := s.Scale(s.Sum(s.Mul(x, x)), 1/float64(x.Size(-1)))
	return s.Mul(s.Mul(x, s.Rsqrt(s.Shift(meanSquare, epsilon))), weight)
}

// Scoring shapes the scores of an attention.
type Scoring struct {
	Scale float64
	// Bias, if set, is added to the scores. Causal, which excludes it, hides later keys.
	Bias   *Tensor
	Causal bool
}

// Attention returns softmax(scale·query·keyᵀ + bias)·value, on [batch, heads, tokens, size].
func (s *Scope) Attention(query, key, value *Tensor, scoring Scoring) *Tensor {
	return s.applyNative(func() (native.Handle, error) {
		return native.Attention(query.native(), key.native(), value.native(), scoring.Bias.native(), scoring.Causal, scoring.Scale)
	}, query, key, value)
}
