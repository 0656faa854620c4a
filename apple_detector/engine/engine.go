// Package engine runs the stages in order. It knows nothing of where frames
// come from, so topics, bags and photos give the same results.
package engine

import (
	"sync"

	"orchard/apple_detector/detect"
	"orchard/apple_detector/detect/stage"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/settings"
)

// Frame is a picture and what is known of it.
type Frame struct {
	Image frame.Image
	Watch stage.Watcher
}

// Result is what one frame gave.
type Result struct {
	Fruits []fruit.Fruit
}

// Engine processes one frame at a time. Configure may be called meanwhile.
type Engine struct {
	mu       sync.Mutex
	settings settings.Settings
	next     detect.Detector // Built by Configure, taken up by Process.

	detector detect.Detector
}

// New returns an engine, which the caller closes.
func New(s settings.Settings) (*Engine, error) {
	e := &Engine{}
	return e, e.Configure(s)
}

// Configure applies s from the next frame, or says why not and changes nothing.
func (e *Engine) Configure(s settings.Settings) error {
	if err := s.Check(); err != nil {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if s.Detect != e.settings.Detect {
		detector, err := detect.New(s.Detect)
		if err != nil {
			return err
		}
		if e.next != nil {
			e.next.Close()
		}
		e.next = detector
	}
	e.settings = s
	return nil
}

// Process finds the fruit in a frame.
func (e *Engine) Process(f Frame) (Result, error) {
	e.mu.Lock()
	if e.next != nil {
		if e.detector != nil {
			e.detector.Close()
		}
		e.detector, e.next = e.next, nil
	}
	e.mu.Unlock()
	fruits, err := e.detector.Detect(f.Image, f.Watch)
	return Result{Fruits: fruits}, err
}

// Close frees the detectors.
func (e *Engine) Close() {
	for _, d := range []detect.Detector{e.detector, e.next} {
		if d != nil {
			d.Close()
		}
	}
}
