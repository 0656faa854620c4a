package feed

import (
	"sync/atomic"
	"time"

	"orchard/apple_detector/ros/cdr"
	"orchard/apple_detector/ros/msgs"
)

// Message is a serialized Image or CompressedImage.
type Message struct {
	Data       []byte
	Compressed bool

	// Release, if not nil, is called once when Data is done with, even after an
	// error. It must not call the feed.
	Release func()
}

// picture is a colour or depth message, which the queue and several pairs may share.
type picture struct {
	Message
	header         msgs.Header
	stamp, arrived time.Duration
	paired         bool
	users          atomic.Int32
}

func newPicture(now time.Duration, m Message) (*picture, error) {
	p := &picture{Message: m, arrived: now}
	p.users.Store(1)
	if err := cdr.Unmarshal(m.Data, &p.header); err != nil {
		p.release()
		return nil, err
	}
	p.stamp = time.Duration(p.header.Stamp.Nanoseconds())
	return p, nil
}

func (p *picture) release() {
	if p.users.Add(-1) == 0 && p.Release != nil {
		p.Release()
	}
}
