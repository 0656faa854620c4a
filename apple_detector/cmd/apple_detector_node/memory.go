//go:build ros

package main

// #include <malloc.h>
import "C"

import (
	"os"
	"runtime/debug"
	"time"
)

// keepMemoryLow stops both heaps from holding on to memory that is free.
func keepMemoryLow() {
	// Go's heap is mostly frames, which hold no pointers, so collecting often is cheap.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(25)
	}
	// Goroutines move between threads, and would leave freed pictures in each one's arena.
	C.mallopt(C.M_ARENA_MAX, 1)
	// Left to itself, malloc comes to keep pictures among the small blocks, and its heap fragments.
	C.mallopt(C.M_MMAP_THRESHOLD, 1<<20)
	C.mallopt(C.M_TRIM_THRESHOLD, 8<<20)
	go func() {
		for range time.Tick(time.Second) {
			C.malloc_trim(0)
		}
	}()
}
