//go:build ros

package rcl

// #include "shim.h"
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"unsafe"
)

var (
	errNothing = errors.New("nothing was waiting")
	errTimeout = errors.New("timed out")
	errClosed  = errors.New("the node is closed")
)

// call runs one C function, and turns its failure into an error.
func call(doing string, function func() C.rcl_ret_t) error {
	runtime.LockOSThread() // The error's text is thread-local.
	defer runtime.UnlockOSThread()
	code := function()
	if code == C.RCL_RET_OK {
		return nil
	}
	defer C.rcutils_reset_error()
	switch code {
	case C.RCL_RET_SUBSCRIPTION_TAKE_FAILED, C.RCL_RET_SERVICE_TAKE_FAILED, C.RCL_RET_CLIENT_TAKE_FAILED:
		return errNothing
	}
	text := C.rcutils_get_error_string()
	reason, _, _ := strings.Cut(C.GoString(&text.str[0]), ", at /") // Drop rcl's own file and line.
	if code == C.RCL_RET_TIMEOUT {
		return fmt.Errorf("%s: %w: %s", doing, errTimeout, reason)
	}
	return fmt.Errorf("%s: %s", doing, reason)
}

// inC copies a value to C memory, since rcl keeps pointers to its handles.
func inC[T any](value T) *T {
	p := (*T)(C.calloc(1, C.size_t(unsafe.Sizeof(value))))
	*p = value
	return p
}

func free[T any](p *T) {
	C.free(unsafe.Pointer(p))
}

func start(data []byte) *C.uint8_t {
	return (*C.uint8_t)(unsafe.SliceData(data))
}

// fill returns the bytes that one of the shim's writers gives, in buffer if they fit.
func fill(doing string, buffer []byte, write func(*C.uint8_t, C.size_t, *C.written) C.rcl_ret_t) ([]byte, error) {
	var out C.written
	err := call(doing, func() C.rcl_ret_t { return write(start(buffer), C.size_t(cap(buffer)), &out) })
	defer C.free(out.overflow)
	switch {
	case err != nil:
		return buffer[:0], err
	case out.overflow == nil:
		return buffer[:out.length], nil
	}
	// Compressed frames vary in size; headroom lets the next ones fit.
	roomy := make([]byte, 0, out.length+out.length/8)
	return append(roomy, unsafe.Slice((*byte)(out.overflow), out.length)...), nil
}

func goStrings(array *C.rcutils_string_array_t) []string {
	texts := make([]string, array.size)
	for i, text := range unsafe.Slice(array.data, array.size) {
		texts[i] = C.GoString(text)
	}
	return texts
}
