// Package scheduler suits Go's scheduler to work that comes a frame at a time, and is mostly short calls into C.
//
// Go's monitor thread sleeps between frames, and starts each one by waking every 20 µs, fifty times
// over, to see whether a call into C should give up its processor. That costs a sixth of a frame's
// work. So importing this package slows the monitor, and Spare makes sure that nobody waits for it.
package scheduler

/*
#cgo LDFLAGS: -Wl,--wrap=pthread_create
*/
import "C"

import "runtime"

// Spare gives Go more processors than there are workers, for calls into C that block.
func Spare(workers int) {
	const spare = 2 // One for whoever fetches the next frame.
	if wanted := min(workers, runtime.NumCPU()) + spare; runtime.GOMAXPROCS(0) < wanted {
		runtime.GOMAXPROCS(wanted)
	}
}
