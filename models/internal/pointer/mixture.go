package pointer

import (
	"math"
	"slices"

	"reins/models/internal/nn"
	"reins/models/tensor"
)

// floor keeps the logarithm of a zero in the mixture finite.
const floor = 1e-8

// mix returns log(p·P_voc + (1 − p)·copied + floor) as [tokens, outputs], with −∞
// for what a row cannot write. P_voc has a column for the end token and each after it.
func (e *encoding) mix(s *tensor.Scope, generates, generated *tensor.Tensor, attended []*tensor.Tensor, pass *nn.Pass) *tensor.Tensor {
	tokens := generates.Size(0)
	copies := s.Split(s.Shift(s.Scale(generates, -1), 1), tokensOf(pass.Spans))
	for i := range copies {
		copies[i] = s.Reshape(s.Mul(copies[i], attended[i]), -1)
	}
	copied, unwritable := e.places(pass)
	never := slices.Repeat([]float32{float32(math.Inf(-1))}, len(unwritable))

	mixture := s.Cat(1, s.Zeros(tokens, endToken), s.Mul(generates, generated), s.Zeros(tokens, e.outputs-e.words.end()))
	mixture = s.AddAt(s.Reshape(mixture, -1), 0, s.FromInts(copied), s.Cat(0, copies...))
	logs := s.AddAt(s.Log(s.Shift(mixture, floor)), 0, s.FromInts(unwritable), s.FromFloats(never, len(never)))
	return s.Reshape(logs, tokens, e.outputs)
}

// places indexes [tokens × outputs]: where each token's attention goes, and what it must not write.
func (e *encoding) places(pass *nn.Pass) (copied, unwritable []int) {
	for _, span := range pass.Spans {
		memory := e.memories[span.Source]
		copied = slices.Grow(copied, span.Tokens*len(memory.tokens))
		for token := range span.Tokens {
			row := (span.FirstToken + token) * e.outputs
			for _, word := range memory.tokens {
				copied = append(copied, row+max(word, unknownToken)) // The marks of a prefix have no attention.
			}
			unwritable = append(unwritable, row+unknownToken, row+startToken)
			for lacked := memory.outputs; lacked < e.outputs; lacked++ {
				unwritable = append(unwritable, row+lacked)
			}
		}
	}
	return copied, unwritable
}
