package t5

import (
	"math"

	"reins/models/internal/nn"
	"reins/models/tensor"
)

// relativePositions gives each head a learned bias for the distance between two tokens.
type relativePositions struct {
	// table is [buckets, heads].
	table                *tensor.Tensor
	buckets, maxDistance int
	bidirectional        bool
}

// bias returns [1, heads, queries, keys] for the tokens of a pass and all before them.
func (r relativePositions) bias(s *tensor.Scope, pass *nn.Pass) *tensor.Tensor {
	queries, keys := pass.Longest, pass.Past+pass.Longest
	// byOffset[keys+d] is the bucket of a key d places after its query.
	byOffset := make([]int, 2*keys)
	for i := range byOffset {
		byOffset[i] = r.bucket(i - keys)
	}
	buckets := make([]int, 0, queries*keys)
	for query := pass.Past; query < keys; query++ {
		buckets = append(buckets, byOffset[keys-query:2*keys-query]...)
	}
	return s.Compute(func(s *tensor.Scope) *tensor.Tensor {
		byHead := s.Transpose(s.Rows(r.table, s.FromInts(buckets)), 0, 1)
		return s.Reshape(s.Contiguous(byHead), 1, -1, queries, keys)
	})
}

// bucket is exact for near offsets and logarithmic for far ones.
func (r relativePositions) bucket(offset int) int {
	first, count, distance := 0, r.buckets, max(-offset, 0)
	if r.bidirectional {
		count /= 2
		if offset > 0 {
			first, distance = count, offset
		}
	}
	exact := count / 2
	if distance < exact {
		return first + distance
	}
	share := math.Log2(float64(distance)/float64(exact)) / math.Log2(float64(r.maxDistance)/float64(exact))
	return first + min(exact+int(share*float64(count-exact)), count-1)
}
