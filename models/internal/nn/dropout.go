package nn

import (
	"math/rand/v2"

	"reins/models/tensor"
)

// dropout draws each token's mask from its row's seed, its position and the
// place in the network. So a sample is scored under the masks it was drawn
// with, and micro-batches change nothing.
type dropout struct {
	rate float64
	keys []dropoutKey
	// site counts the masks of the pass so far.
	site uint64
}

type dropoutKey struct{ seed, position uint64 }

func (d *dropout) addRow(seed uint64, past, length int) {
	if d.rate == 0 {
		return
	}
	for i := range length {
		d.keys = append(d.keys, dropoutKey{seed, uint64(past + i)})
	}
}

// Dropout zeroes some of x, which is [tokens, width], and scales up the rest.
func (p *Pass) Dropout(s *tensor.Scope, x *tensor.Tensor) *tensor.Tensor {
	d := &p.dropout
	if d.rate == 0 {
		return x
	}
	d.site++
	width := x.Size(1)
	mask := make([]float32, len(d.keys)*width)
	kept, threshold := float32(1/(1-d.rate)), uint16(d.rate*(1<<16))
	var random rand.PCG
	for token, key := range d.keys {
		random.Seed(key.seed, (d.site<<32|key.position)*0x9e3779b97f4a7c15)
		var bits uint64
		for i := range width {
			if i%4 == 0 {
				bits = random.Uint64()
			}
			if uint16(bits) >= threshold {
				mask[token*width+i] = kept
			}
			bits >>= 16
		}
	}
	return s.Mul(x, s.FromFloats(mask, len(d.keys), width))
}
