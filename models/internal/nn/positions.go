package nn

import (
	"fmt"
	"slices"

	"reins/models/tensor"
)

// LearnedPositions has a vector for each place in a text.
type LearnedPositions struct {
	table         *tensor.Tensor
	count, offset int
}

// LearnedPositions loads a table of count positions, which come after offset unused rows.
func (l *Loader) LearnedPositions(name string, count, offset, width int) LearnedPositions {
	return LearnedPositions{table: l.Weight(name, offset+count, width), count: count, offset: offset}
}

// Forward returns [positions, width]. It checks them itself, since on a card
// an index out of range spoils every later operation of the process.
func (p LearnedPositions) Forward(s *tensor.Scope, positions []int) *tensor.Tensor {
	if needed := slices.Max(positions) + 1; needed > p.count {
		s.Fail(fmt.Errorf("the text needs %d positions, and the model has %d", needed, p.count))
	}
	return s.Rows(s.Narrow(p.table, 0, p.offset, p.count), s.FromInts(positions))
}
