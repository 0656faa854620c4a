package network

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"orchard/apple_detector/detect/rim"
)

// worker holds what one thread needs. Each run of a network stays on one thread: its
// layers take microseconds, and ONNX Runtime's own threads would mostly wait, spinning.
type worker struct {
	proposer proposer
	examiner examiner
	measurer rim.Measurer
}

// queue hands out each of its jobs once, to any goroutine.
type queue[T any] struct {
	jobs  []T
	taken atomic.Int64
}

// next returns nil when no job is left.
func (q *queue[T]) next() *T {
	if i := int(q.taken.Add(1)) - 1; i < len(q.jobs) {
		return &q.jobs[i]
	}
	return nil
}

// share has the workers empty a queue of the jobs, side by side.
func share[T any](workers []worker, jobs []T, work func(*worker, *queue[T]) error) error {
	q, failures := &queue[T]{jobs: jobs}, make([]error, len(workers))
	run := func(n int) {
		defer func() {
			if cause := recover(); cause != nil { // The caller could not catch another goroutine's.
				failures[n] = fmt.Errorf("finding fruit: %v", cause)
			}
		}()
		failures[n] = work(&workers[n], q)
	}
	var others sync.WaitGroup
	for n := 1; n < min(len(workers), len(jobs)); n++ {
		others.Go(func() { run(n) })
	}
	run(0)
	others.Wait()
	return errors.Join(failures...)
}
