package node

import (
	"context"
	"time"

	"orchard/apple_detector/engine"
	"orchard/apple_detector/ros"
	"orchard/apple_detector/ros/feed"
	"orchard/apple_detector/ros/sensor"
)

// work processes the newest frame, again and again, until the context ends.
func (n *node) work(ctx context.Context) {
	var decoder sensor.Decoder
	for ctx.Err() == nil {
		pair, wait := n.feed.Next(n.steady())
		if pair == nil {
			n.await(ctx, wait)
			continue
		}
		if err := ros.Guard(func() error { return n.process(ctx, pair, &decoder) }); err != nil {
			n.failFrame(err)
		}
		pair.Release()
	}
}

// await returns on the next message, or after the wait if that is not zero.
func (n *node) await(ctx context.Context, wait time.Duration) {
	var waited <-chan time.Time
	if wait > 0 {
		waited = time.After(wait)
	}
	select {
	case <-ctx.Done():
	case <-n.arrived:
	case <-waited:
	}
}

func (n *node) process(ctx context.Context, pair *feed.Pair, decoder *sensor.Decoder) error {
	began := time.Now()
	frame, err := pair.Frame(decoder)
	if err != nil {
		return err
	}
	decoding := engine.StageTime{Name: "decode", Took: time.Since(began)}
	found, err := n.engine.Process(frame)
	if err != nil {
		return err
	}
	if ctx.Err() != nil || !n.active.Load() {
		return nil // Stopped meanwhile.
	}
	began = time.Now()
	n.send(result{found, pair.Header, frame})
	times := append([]engine.StageTime{decoding}, found.Times...)
	n.health.processed(outcome{
		times: append(times, engine.StageTime{Name: "publish", Took: time.Since(began)}),
		age:   time.Duration(n.clock.now().Nanoseconds() - pair.Header.Stamp.Nanoseconds()),
		skew:  pair.DepthSkew, fruit: len(found.Fruits), notes: found.Notes,
	})
	return nil
}

func (n *node) failFrame(err error) {
	n.health.failed(err)
	n.health.badFrames.Log(n.ros, ros.Warn, "Bad frame: "+err.Error())
}
