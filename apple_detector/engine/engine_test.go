package engine

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"orchard/apple_detector/detect/stage"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/locate/locatetest"
	"orchard/apple_detector/render"
	"orchard/apple_detector/settings"
)

// scripted is a detector that does what a test says.
type scripted func() []fruit.Fruit

func (s scripted) Detect(frame.Image, stage.Watcher) ([]fruit.Fruit, error) { return s(), nil }
func (scripted) Close()                                                     {}

// script returns an engine with a scripted detector.
func script(t testing.TB, detect scripted) *Engine {
	e := newEngine(t, nil)
	e.next.Close()
	e.next = detect
	return e
}

func twoApples() Frame {
	o := scattered(0)
	o.spheres, o.things = nil, nil
	o.hang(locatetest.Apple(-0.2, 0, 0.8), render.Red)
	o.hang(locatetest.Apple(0.2, 0.2, 0.8), render.Red)
	f, _ := o.film(false)
	return f
}

func TestPhotosShareNoTracks(t *testing.T) {
	e, photo := newEngine(t, nil), Frame{Image: twoApples().Image}
	first := process(t, e, photo)
	if len(first) != 2 || !reflect.DeepEqual(first, process(t, e, photo)) {
		t.Fatalf("the same photo gave other fruit than %v", first)
	}
	for _, f := range first {
		if f.ID != 0 || f.State != fruit.Untracked || f.PositionStatus != fruit.NoCalibration || f.HeldBack != fruit.ForNoPosition || f.Colour.R < 1.5*f.Colour.G {
			t.Errorf("got %+v", f)
		}
	}
}

func TestTheMaskHidesTheGripperAndLeavesThePictureAlone(t *testing.T) {
	f := twoApples()
	before := slices.Clone(f.Image.Pix)
	fruits := process(t, newEngine(t, func(s *settings.Settings) { s.Mask = []float64{0.6, 0.6, 1, 1} }), f)
	if len(fruits) != 1 || fruits[0].X > 320 || !slices.Equal(before, f.Image.Pix) {
		t.Errorf("got %v", fruits)
	}
}

func TestAPanicCostsOneFrame(t *testing.T) {
	calls := 0
	e := script(t, func() []fruit.Fruit {
		if calls++; calls == 1 {
			panic("out of range")
		}
		return nil
	})
	if _, err := e.Process(Frame{}); err == nil || !strings.Contains(err.Error(), "detect stage failed: out of range") {
		t.Errorf("got %v", err)
	}
	process(t, e, Frame{})
}

func TestCommandsDoNotWaitForAFrameInWork(t *testing.T) {
	c, apple := locatetest.Camera(), locatetest.Apple(0, 0, 1)
	var meanwhile func()
	e := script(t, func() []fruit.Fruit {
		meanwhile()
		return locatetest.Circles(c, apple)
	})
	f := Frame{Image: frame.NewImage(640, 480), Streamed: true, FrameID: "camera", Calibration: c, Depth: locatetest.View(c, 1.5, nil, apple).Depth}
	meanwhile = func() {}
	for range 3 {
		process(t, e, f)
	}
	meanwhile = func() { // Either call would deadlock if it waited.
		if _, err := e.Tracker().Reserve(1); err != nil {
			t.Error(err)
		}
		if err := e.Configure(e.settings); err != nil {
			t.Error(err)
		}
	}
	if got := process(t, e, f)[0]; got.State != fruit.Reserved || got.HeldBack != fruit.ForState || got.Grasp == nil {
		t.Errorf("got %+v", got)
	}
}

// BenchmarkBehindTheDetector times locating, tracking and planning. Every third
// fruit has a twig before it, so that all its approaches are tried.
func BenchmarkBehindTheDetector(b *testing.B) {
	for _, count := range []int{10, 30, 300} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			c := locatetest.Camera()
			c.Width, c.Height, c.Cx, c.Cy, c.Fx, c.Fy = 1920, 1080, 959.5, 539.5, 1200, 1200
			spheres := make([]geom.Sphere, count)
			for i := range spheres {
				spheres[i] = locatetest.Apple(0.125*float64(i%21-10), 0.11*float64(i/21-7), 2)
			}
			twigs := func(x, _ int, z float64) float64 {
				if (x-958+900)%225 < 4 {
					return 1.93
				}
				return z
			}
			circles := locatetest.Circles(c, spheres...)
			e := script(b, func() []fruit.Fruit { return slices.Clone(circles) })
			f := Frame{
				Image: frame.NewImage(c.Width, c.Height), Streamed: true, Calibration: c, Depth: locatetest.View(c, 3, twigs, spheres...).Depth,
				Target: &Target{Frame: "world", Pose: geom.Identity(), Fixed: true},
			}
			b.ReportAllocs()
			for b.Loop() {
				f.Stamp += time.Second / 30
				process(b, e, f)
			}
		})
	}
}
