package nn

import (
	"math"
	"slices"

	"reins/models/policy"
	"reins/models/tensor"
)

// The gains let a score move by about one in twenty updates.
const (
	focusStateGain    = 2
	focusConstantGain = 16
)

// Focus lets each head of a cross-attention look more or less at the source's
// marked tokens, by amounts that depend on the decoder's state. This is where
// requested entities steer what is read. It starts as no change.
type Focus struct {
	weight, constant *tensor.Tensor
	heads            int
}

// Focus adds one, if the run has coverage cues.
func (l *Loader) Focus(name string, width, heads int) (focus Focus) {
	if l.Additions.Coverage {
		name = ControlPrefix + "focus." + name
		focus.weight = l.Weights.add(name+".weight", l.Scope.Zeros(heads*policy.Marks, width))
		focus.constant = l.Weights.add(name+".constant", l.Scope.Zeros(heads*policy.Marks))
		focus.heads = heads
	}
	return focus
}

// Bias returns what to add to a span's scores, as [1, heads, tokens, source], or
// nil for nothing. x is the whole pass's [tokens, width].
func (f Focus) Bias(s *tensor.Scope, x *tensor.Tensor, span Span) *tensor.Tensor {
	if f.weight == nil || span.marks == nil {
		return nil
	}
	x = s.Narrow(x, 0, span.FirstToken, span.Tokens)
	unit := s.Mul(x, s.Rsqrt(s.Shift(s.Sum(s.Mul(x, x)), math.SmallestNonzeroFloat32)))
	amounts := s.Linear(s.Scale(unit, focusStateGain), f.weight, s.Scale(f.constant, focusConstantGain))
	bias := s.MatMul(s.Reshape(amounts, span.Tokens, f.heads, policy.Marks), span.marks) // [tokens, heads, source]
	return s.Reshape(s.Contiguous(s.Transpose(bias, 0, 1)), 1, f.heads, span.Tokens, -1)
}

// describeMarks returns [inputs, marks, source] for inputs of one source, or nil if none has marks.
func describeMarks(s *tensor.Scope, inputs []policy.Input) *tensor.Tensor {
	marked := slices.IndexFunc(inputs, func(input policy.Input) bool { return input.Coverage.Marks != nil })
	if marked < 0 {
		return nil
	}
	length := len(inputs[marked].Coverage.Marks)
	flat := perInput(s, inputs, policy.Marks*length, func(input policy.Input, row []float32) {
		for token, mark := range input.Coverage.Marks {
			for fact := 0; mark != 0; fact, mark = fact+1, mark>>1 {
				row[fact*length+token] = float32(mark & 1)
			}
		}
	})
	return s.Reshape(flat, len(inputs), policy.Marks, length)
}
