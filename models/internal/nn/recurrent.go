package nn

import "reins/models/tensor"

// Recurrence runs over [rows, steps, in] from a state of zero, and returns [rows, steps, width].
type Recurrence func(s *tensor.Scope, x *tensor.Tensor) *tensor.Tensor

// GRURecurrence is that of a GRU.
func GRURecurrence(gru tensor.GRUWeights) Recurrence {
	return func(s *tensor.Scope, x *tensor.Tensor) *tensor.Tensor {
		return s.GRU(x, s.Zeros(x.Size(0), gru.State.Size(1)), gru)
	}
}

// Bidirectional is the encoder of a recurrent network.
type Bidirectional struct{ Forward, Backward Recurrence }

// Read takes x of [tokens, width]. It returns h_j = [→h_j; ←h_j] as [tokens, hidden],
// and each direction's last state as [texts, hidden].
func (b Bidirectional) Read(s *tensor.Scope, x *tensor.Tensor, pass *Pass) (states, final *tensor.Tensor) {
	forward, forwardLast := b.Forward.over(s, x, pass, false)
	backward, backwardLast := b.Backward.over(s, x, pass, true)
	return s.Cat(1, forward, backward), s.Cat(1, forwardLast, backwardLast)
}

// over returns the state at each token of x, and each text's last. A text is
// reversed within its own length, so padding always comes after it.
func (run Recurrence) over(s *tensor.Scope, x *tensor.Tensor, pass *Pass, reversed bool) (states, last *tensor.Tensor) {
	rows := len(pass.Lengths)
	tokenAt, lastPlaces := make([]int, rows*pass.Longest), make([]int, rows)
	var placeOf []int
	for row, length := range pass.Lengths {
		first := len(placeOf)
		for i := range length {
			step := i
			if reversed {
				step = length - 1 - i
			}
			placeOf = append(placeOf, row*pass.Longest+step)
			tokenAt[row*pass.Longest+step] = first + i
		}
		lastPlaces[row] = row*pass.Longest + length - 1
	}
	all := s.Reshape(run(s, s.Reshape(s.Rows(x, s.FromInts(tokenAt)), rows, pass.Longest, -1)), rows*pass.Longest, -1)
	return s.Rows(all, s.FromInts(placeOf)), s.Rows(all, s.FromInts(lastPlaces))
}
