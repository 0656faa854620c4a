// Package engine runs the stages in order. It knows nothing of where frames
// come from, so topics, bags and photos give the same results.
package engine

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/detect"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/locate"
	"orchard/apple_detector/plan"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/track"
)

// Engine processes one frame at a time. Configure, and the tracker's commands,
// may be called meanwhile and do not wait for the frame.
type Engine struct {
	mu       sync.Mutex
	settings settings.Settings
	next     detect.Detector // Built by Configure, taken up by Process.

	detector detect.Detector
	masked   []byte
	locator  locate.Locator
	tracker  track.Tracker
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

// Tracker returns what holds the scene and takes the commands of a pick.
func (e *Engine) Tracker() *track.Tracker { return &e.tracker }

// Process finds, locates, tracks and orders the fruit in a frame. A stage that
// panics costs only this frame.
func (e *Engine) Process(f Frame) (result Result, err error) {
	s := e.configuration()
	var running string
	result.Times = make([]StageTime, 0, 4)
	run := func(name string, stage func()) {
		running = name
		began := time.Now()
		stage()
		result.Times = append(result.Times, StageTime{name, time.Since(began)})
	}
	defer func() {
		if cause := recover(); cause != nil {
			result, err = Result{}, fmt.Errorf("the %s stage failed: %v", running, cause)
		}
	}()

	var fruits []fruit.Fruit
	mask := camera.NewMask(s.Mask, f.Image.Width, f.Image.Height)
	if run("detect", func() { fruits, err = e.detector.Detect(e.hide(f.Image, mask), f.Watch) }); err != nil {
		return Result{}, err
	}
	var placed track.Frame
	run("locate", func() { placed, result.Notes = e.locate(fruits, f, mask, s.Locate) })
	if f.Streamed {
		run("track", func() { e.tracker.Update(fruits, placed, s.Track) })
	}
	run("plan", func() { plan.Fruits(fruits, placed.View, s.Plan) })
	result.Fruits, result.PositionFrame = fruits, cmp.Or(placed.PositionFrame, f.FrameID)
	return result, nil
}

// configuration takes up what Configure left, and returns the settings for one frame.
func (e *Engine) configuration() settings.Settings {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.next != nil {
		if e.detector != nil {
			e.detector.Close()
		}
		e.detector, e.next = e.next, nil
	}
	return e.settings
}

// hide returns the picture with the mask painted grey, in which no pipeline finds fruit.
func (e *Engine) hide(picture frame.Image, mask camera.Mask) frame.Image {
	if len(mask) == 0 {
		return picture
	}
	picture = picture.CopyInto(&e.masked)
	for _, r := range mask {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			frame.Fill(picture.Row(y)[3*r.Min.X:3*r.Max.X], 96)
		}
	}
	return picture
}

// Close frees the detectors.
func (e *Engine) Close() {
	for _, d := range []detect.Detector{e.detector, e.next} {
		if d != nil {
			d.Close()
		}
	}
}
