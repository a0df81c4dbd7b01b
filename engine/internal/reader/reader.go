// Package reader has the networks that read text for entity control: a tagger
// that finds names, and an answerer of cloze questions. Each computes in the
// scope that it was given, and so belongs to that scope's goroutine.
package reader

import (
	"cmp"
	"iter"

	"reins/models/tensor"
)

// tokensAtOnce bounds the memory of one pass.
const tokensAtOnce = 2048

// passes yields runs of inputs that have at most tokensAtOnce between them, or else one input.
func passes[T any](inputs []T, tokens func(T) int) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for len(inputs) > 0 {
			count, total := 1, tokens(inputs[0])
			for ; count < len(inputs) && total+tokens(inputs[count]) <= tokensAtOnce; count++ {
				total += tokens(inputs[count])
			}
			if !yield(inputs[:count]) {
				return
			}
			inputs = inputs[count:]
		}
	}
}

// argmax returns the first best column of each row.
func argmax(s *tensor.Scope, logits *tensor.Tensor) (best []int) {
	columns := logits.Size(1)
	for values := s.Floats(logits); len(values) > 0; values = values[columns:] {
		top := 0
		for i, value := range values[:columns] {
			if value > values[top] {
				top = i
			}
		}
		best = append(best, top)
	}
	return best
}

func shortRevision(revision string) string {
	return cmp.Or(revision[:min(len(revision), 7)], "local")
}
