package main

import (
	"iter"

	"orchard/apple_detector/engine"
	"orchard/apple_detector/ros/feed"
	"orchard/apple_detector/ros/sensor"
)

// bagFrame is a decoded pair or, if err is set, why there is none.
type bagFrame struct {
	pair  *feed.Pair // Nil if the fault lies before pairing.
	frame engine.Frame
	err   error
}

// decoded yields frames that stay valid while the next one is made.
func decoded(pairs iter.Seq2[*feed.Pair, error]) iter.Seq[bagFrame] {
	return func(yield func(bagFrame) bool) {
		decoder, other := new(sensor.Decoder), new(sensor.Decoder)
		for pair, err := range pairs {
			f := bagFrame{pair: pair, err: err}
			if err == nil {
				f.frame, f.err = pair.Frame(decoder)
				decoder, other = other, decoder
			}
			if !yield(f) {
				return
			}
		}
	}
}

// oneAhead makes the next item on another thread, while this one is in use.
func oneAhead[T any](items iter.Seq[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		made, stop := make(chan T), make(chan struct{})
		go func() {
			defer close(made)
			for item := range items {
				select {
				case made <- item:
				case <-stop:
					return
				}
			}
		}()
		for item := range made {
			if !yield(item) {
				close(stop)
				for range made { // The maker must end before its source is closed.
					continue
				}
			}
		}
	}
}
