// Package feed pairs each image with its depth, calibration and transform, by
// their stamps. The node and bags share it, so both give the same frames.
//
// It has no clock and starts no goroutine. Each call says what time it is: steady
// time in the node, and the time of recording for a bag.
package feed

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"orchard/apple_detector/geom"
	"orchard/apple_detector/ros/cdr"
	"orchard/apple_detector/ros/msgs"
	"orchard/apple_detector/ros/tf"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/track"
)

// The most messages of each kind that are kept for pairing.
const maxQueued = 32

// Mode says what happens to frames that are not collected in time.
type Mode int

// The values of Mode.
const (
	Newest Mode = iota // The newest wins.
	Every              // All are kept, so Next must be drained after each message.
)

// Sources is what is known of the topics before their messages come.
type Sources struct {
	ImageTopic string // Its name says whether it is rectified.
	Depth      bool   // The depth topic has a publisher, or is in the bag.
}

// Feed is safe for concurrent use.
type Feed struct {
	mu       sync.Mutex
	mode     Mode
	settings settings.Settings
	sources  Sources

	images     []*picture // Waiting for the rest, in order of arrival.
	depths     []*picture
	infos      []msgs.CameraInfo
	transforms tf.Buffer
	ready      []*Pair
	skipped    uint64

	lastImage, lastDepth, lastPaired time.Duration // Stamps.
	depthPeriod                      time.Duration
	depthSeen                        bool
	depth, info, transform           patience
}

// New returns an empty feed.
func New(s settings.Settings, mode Mode) *Feed {
	return &Feed{mode: mode, settings: s}
}

// Configure applies s to the frames that are not yet paired.
func (f *Feed) Configure(s settings.Settings) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if s.TargetFrame != f.settings.TargetFrame {
		f.transform = 0
	}
	f.settings = s
}

// Expect says what is on the topics, so that even the first image waits for its
// depth, and none does if there is no depth.
func (f *Feed) Expect(sources Sources) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if sources.Depth != f.sources.Depth {
		f.depth, f.info = 0, 0
	}
	f.sources = sources
}

// Image takes a colour image.
func (f *Feed) Image(now time.Duration, m Message) error {
	p, err := newPicture(now, m)
	if err != nil {
		return fmt.Errorf("image: %w", err)
	}
	f.take(now, func() {
		switch {
		case p.stamp < f.lastImage-track.MaxStepBack:
			// Each stream notices its own jump. Those that have not yet hold only the old future.
			f.settle(now, true)
			between := p.stamp + (f.lastImage-p.stamp)/2
			f.dropDepths(func(d *picture) bool { return d.stamp > between })
			f.transforms.ForgetAfter(between + seconds(f.settings.TimeOffset))
			f.depth, f.transform = 0, 0
		case p.stamp == f.lastImage: // Stamps that stand still must not keep one depth image for ever.
			f.dropDepths(func(d *picture) bool { return d.paired })
		}
		f.images, f.lastImage = append(f.images, p), p.stamp
	})
	return nil
}

// Depth takes a depth image.
func (f *Feed) Depth(now time.Duration, m Message) error {
	p, err := newPicture(now, m)
	if err != nil {
		return fmt.Errorf("depth: %w", err)
	}
	f.take(now, func() {
		jumped := p.stamp < f.lastDepth-track.MaxStepBack
		f.dropDepths(func(d *picture) bool { return jumped || d.stamp == p.stamp })
		if len(f.depths) == maxQueued {
			oldest := f.depths[0]
			f.dropDepths(func(d *picture) bool { return d == oldest })
		}
		if period := p.stamp - f.lastDepth; f.depthSeen && period > 0 {
			f.depthPeriod = min(period, cmp.Or(f.depthPeriod, period))
		}
		f.depths, f.lastDepth, f.depthSeen = append(f.depths, p), p.stamp, true
	})
	return nil
}

// CameraInfo takes a serialized CameraInfo. The last one holds until another comes.
func (f *Feed) CameraInfo(now time.Duration, message []byte) error {
	var info msgs.CameraInfo
	if err := cdr.Unmarshal(message, &info); err != nil {
		return fmt.Errorf("camera_info: %w", err)
	}
	f.take(now, func() { f.infos = append(f.infos[max(0, len(f.infos)+1-maxQueued):], info) })
	return nil
}

// Transforms takes a serialized TFMessage. A bad transform does not cost the others.
func (f *Feed) Transforms(now time.Duration, message []byte, static bool) error {
	var m msgs.TFMessage
	err := cdr.Unmarshal(message, &m)
	if err != nil {
		return fmt.Errorf("tf: %w", err)
	}
	f.take(now, func() {
		for _, t := range m.Transforms {
			err = cmp.Or(err, f.transforms.Add(t, static))
		}
	})
	return err
}

// Next returns a frame, which the caller releases. If none is ready it returns
// how long until one will be at the latest, or 0 if that needs another image.
func (f *Feed) Next(now time.Duration) (*Pair, time.Duration) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.settle(now, false)
	switch {
	case len(f.ready) > 0:
		pair := f.ready[0]
		f.ready = slices.Delete(f.ready, 0, 1)
		return pair, 0
	case len(f.images) > 0:
		return nil, f.deadline(f.images[0]) - now
	}
	return nil, 0
}

// Flush makes every waiting image ready with what there is, as at a bag's end.
func (f *Feed) Flush() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.settle(0, true)
}

// Locate returns where a frame was in target_frame when the image of that stamp was taken.
func (f *Feed) Locate(frame string, stamp time.Duration) (geom.Pose, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.transforms.Lookup(tf.Name(f.settings.TargetFrame), tf.Name(frame), stamp+seconds(f.settings.TimeOffset))
}

// Skipped returns how many images a newer one has displaced.
func (f *Feed) Skipped() uint64 {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.skipped
}

// Reset releases every image. Calibration and transforms stay, as they may be sent only once.
func (f *Feed) Reset() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, p := range slices.Concat(f.images, f.depths) {
		p.release()
	}
	for _, pair := range f.ready {
		pair.Release()
	}
	f.images, f.depths, f.ready = nil, nil, nil
	f.depth, f.info, f.transform = 0, 0, 0
}

// take adds a message. Images whose time ran out before it came go without it,
// so that a pair does not depend on when Next happened to be called.
func (f *Feed) take(now time.Duration, add func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.settle(now, false)
	add()
	f.settle(now, false)
}

func (f *Feed) dropDepths(gone func(*picture) bool) {
	f.depths = slices.DeleteFunc(f.depths, func(d *picture) bool {
		if !gone(d) {
			return false
		}
		d.release()
		return true
	})
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
