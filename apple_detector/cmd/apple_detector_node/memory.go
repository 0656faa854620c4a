//go:build ros

package main

/*
#include <malloc.h>

// This runs before Go starts its threads, each of which would take an arena.
__attribute__((constructor)) static void tune_malloc(void) {
  // Goroutines move between threads, and would leave freed pictures in each one's arena.
  mallopt(M_ARENA_MAX, 1);
  // The middleware takes a block for each frame, and fresh pages cost more than the copy
  // into them. So blocks as large as a 4K frame stay in the heap, until malloc_trim.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
}
*/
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
	go func() {
		for range time.Tick(time.Second) {
			C.malloc_trim(0)
		}
	}()
}
