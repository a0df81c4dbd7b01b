package tensor

// #include <stdlib.h>
import "C"

import (
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

// Split cuts the first dimension into views of the given sizes. Their gradients are
// joined once, where each Narrow would fill a tensor as large as x. After an error, all are nil.
func (s *Scope) Split(x *Tensor, sizes []int) []*Tensor {
	parts := make([]*Tensor, len(sizes))
	if s.needDimensions(sizes); !s.ready(x) {
		return parts
	}
	list := libtch.AtgSplitWithSizes(x.handle, convert[int64](sizes), len(sizes), 0)
	if list == nil {
		s.checkLastError()
		return parts
	}
	defer C.free(unsafe.Pointer(list))
	for i, handle := range unsafe.Slice(list, len(sizes)) {
		parts[i] = s.own(handle)
	}
	return parts
}
