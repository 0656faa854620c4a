package bag

import (
	"fmt"
	"iter"
	"sync"
	"time"

	"orchard/apple_detector/ros/feed"
	"orchard/apple_detector/settings"
)

// Replay passes a camera's messages to the node's own feed, each at the time
// that it was received, and yields every frame. The caller releases the pairs.
func (b *Bag) Replay(camera Camera, s settings.Settings) iter.Seq2[*feed.Pair, error] {
	return func(yield func(*feed.Pair, error) bool) {
		f := feed.New(s, feed.Every)
		f.Expect(feed.Sources{ImageTopic: camera.Image.Name, Depth: camera.Depth != Topic{}})
		var (
			now     time.Duration
			buffers = sync.Pool{New: func() any { return new([]byte) }}
		)
		held := func(m Message) feed.Message {
			buffer := buffers.Get().(*[]byte)
			*buffer = append((*buffer)[:0], m.Data...)
			return feed.Message{Data: *buffer, Compressed: m.Topic.Compressed(), Release: func() { buffers.Put(buffer) }}
		}
		add := func(m Message) error {
			switch m.Topic {
			case camera.Image:
				return f.Image(now, held(m))
			case camera.Depth:
				return f.Depth(now, held(m))
			case camera.CameraInfo:
				return f.CameraInfo(now, m.Data)
			}
			return f.Transforms(now, m.Data, m.Topic == camera.StaticTF)
		}
		drain := func() bool {
			for {
				if pair, _ := f.Next(now); pair == nil || !yield(pair, nil) {
					return pair == nil
				}
			}
		}
		var fault error // Reported a turn late, so that a bag's last frames come before word of its end.
		for m, err := range b.Messages(camera.Topics()...) {
			if fault != nil && !yield(nil, fault) {
				return
			}
			if fault = err; err != nil {
				continue
			}
			now = max(now, time.Duration(m.Time))
			if err := add(m); err != nil {
				fault = fmt.Errorf("%s: %w", b.path, m.fault(err))
			}
			if !drain() {
				return
			}
		}
		if f.Flush(); drain() && fault != nil {
			yield(nil, fault)
		}
	}
}
