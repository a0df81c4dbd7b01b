package tensor

import (
	"sync/atomic"
	"time"

	"reins/models/tensor/internal/native"
)

// trimEvery is rare enough that faulting the pages in again costs little.
const trimEvery = 5 * time.Second

var lastTrim atomic.Int64

// Trim gives free memory back to the system, unless it has just done so. Long
// jobs call it between batches: the heap keeps what is freed, and batches of
// ever new sizes leave holes in it that would otherwise stay resident.
func Trim() {
	if now := time.Now().UnixNano(); now-lastTrim.Load() > int64(trimEvery) {
		lastTrim.Store(now)
		native.Trim()
	}
}
