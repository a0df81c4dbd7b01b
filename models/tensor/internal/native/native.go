// Package native calls the few libtorch functions that gotch lacks. It stands
// apart from package tensor so that its C++ is seldom compiled again.
package native

// #cgo LDFLAGS: -lstdc++ -ltorch_cpu -lc10
// #include <stdlib.h>
// #include "native.h"
import "C"

import (
	"errors"
	"unsafe"
)

// Handle is a tensor as gotch holds it. An optional one may be nil.
type Handle = unsafe.Pointer

// Attention is scaled_dot_product_attention, with an optional bias.
func Attention(query, key, value, bias Handle, causal bool, scale float64) (Handle, error) {
	var failure *C.char
	out := C.reins_attention(query, key, value, bias, flag(causal), C.double(scale), &failure)
	return out, TakeError(unsafe.Pointer(failure))
}

// GELU is the exact function, or its tanh approximation.
func GELU(x Handle, approximate bool) (Handle, error) {
	var failure *C.char
	out := C.reins_gelu(x, flag(approximate), &failure)
	return out, TakeError(unsafe.Pointer(failure))
}

// CanPack reports whether this libtorch has oneDNN's packed matrix product.
func CanPack() bool { return C.reins_can_pack() != 0 }

// Pack lays a weight out for products with about so many rows.
func Pack(weight Handle, rows int) (Handle, error) {
	var failure *C.char
	out := C.reins_pack(weight, C.int(rows), &failure)
	return out, TakeError(unsafe.Pointer(failure))
}

// PackedLinear is linear(x, weight, bias) on a packed weight. It has no gradient.
func PackedLinear(x, packed, bias Handle) (Handle, error) {
	var failure *C.char
	out := C.reins_packed_linear(x, packed, bias, &failure)
	return out, TakeError(unsafe.Pointer(failure))
}

// Trim gives the heap's free pages back to the system.
func Trim() { C.reins_trim() }

// Threads is the number of threads that one operation uses.
func Threads() int { return int(C.reins_threads()) }

// SetThreads sets that number for the calling OS thread.
func SetThreads(threads int) { C.reins_set_threads(C.int(threads)) }

// Version is that of the libtorch compiled against.
func Version() string { return C.GoString(C.reins_version()) }

// TakeError turns a C string into an error and frees it. A nil one is no error.
func TakeError(message unsafe.Pointer) error {
	if message == nil {
		return nil
	}
	defer C.free(message)
	return errors.New(C.GoString((*C.char)(message)))
}

func flag(on bool) C.int {
	if on {
		return 1
	}
	return 0
}
