package feed

import (
	"slices"
	"strings"
	"testing"
	"time"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/ros/cdr"
	"orchard/apple_detector/ros/msgs"
	"orchard/apple_detector/ros/sensor"
	"orchard/apple_detector/settings"
)

const (
	ms      = time.Millisecond
	period  = 33 * ms
	optical = "camera_optical"
)

func header(stamp time.Duration, frame string) msgs.Header {
	return msgs.Header{Stamp: msgs.TimeAt(int64(stamp)), FrameID: frame}
}

func info() msgs.CameraInfo {
	return msgs.CameraInfo{Width: 640, Height: 480, K: [9]float64{600, 0, 319.5, 0, 600, 239.5, 0, 0, 1}}
}

func link(parent, child string, stamp time.Duration, at geom.Vec) []byte {
	return cdr.Marshal(msgs.TFMessage{Transforms: []msgs.TransformStamped{{
		Header: header(stamp, parent), ChildFrameID: child, Transform: msgs.Transform{Translation: at, Rotation: geom.Quaternion{W: 1}},
	}}})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// player sends a feed messages that are only headers, a millisecond at a time.
type player struct {
	*Feed
	t      *testing.T
	events map[time.Duration][]func(now time.Duration)
	lent   int // Messages not yet released.
}

// played is a frame as it came out.
type played struct {
	*Pair
	at time.Duration
}

func newPlayer(t *testing.T, mode Mode, depth bool, target string) *player {
	s := settings.Default()
	s.TargetFrame = target
	p := &player{Feed: New(s, mode), t: t, events: map[time.Duration][]func(time.Duration){}}
	p.Expect(Sources{Depth: depth})
	must(t, p.CameraInfo(0, cdr.Marshal(info()))) // Once, with a stamp of zero.
	return p
}

// stream schedules so many messages of a camera's rate, from a time and a stamp.
func (p *player) stream(count int, from, stamp time.Duration, send func(now, stamp time.Duration) error) {
	for i := range time.Duration(count) {
		p.events[from+i*period] = append(p.events[from+i*period], func(now time.Duration) { must(p.t, send(now, stamp+i*period)) })
	}
}

func (p *player) message(stamp time.Duration) Message {
	p.lent++
	return Message{Data: cdr.Marshal(header(stamp, optical)), Release: func() { p.lent-- }}
}

func (p *player) image(now, stamp time.Duration) error  { return p.Image(now, p.message(stamp)) }
func (p *player) depths(now, stamp time.Duration) error { return p.Depth(now, p.message(stamp)) }
func (p *player) moves(now, stamp time.Duration) error {
	return p.Transforms(now, link("world", optical, stamp, geom.Vec{X: stamp.Seconds()}), false)
}

// play runs until a time, and collects frames every so often.
func (p *player) play(until, every time.Duration) (out []played) {
	for now := time.Duration(0); now <= until; now += ms {
		for _, event := range p.events[now] {
			event(now)
		}
		if p.lent > 2*maxQueued+8 {
			p.t.Fatalf("%d messages are kept", p.lent)
		}
		for now%every == 0 {
			pair, _ := p.Next(now)
			if pair == nil {
				break
			}
			out = append(out, played{pair, now})
			pair.Release()
		}
	}
	if p.Reset(); p.lent != 0 {
		p.t.Errorf("%d messages were never released", p.lent)
	}
	return out
}

func (f played) stamp() time.Duration { return f.frame.Stamp }

func noted(notes []string, words string) bool {
	return slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, words) })
}

func TestPairingWithLateSkewedOrMissingDepth(t *testing.T) {
	const start, frames = time.Second, 60
	for _, test := range []struct {
		name                  string
		expected              bool
		depths                int
		late, skew            time.Duration
		paired                int
		firstDelay, lastDelay time.Duration
	}{
		{"no depth topic", false, 0, 0, 0, 0, 0, 0},
		{"10 ms late", true, frames, 10 * ms, 0, frames, 10 * ms, 10 * ms},
		{"stamped 10 ms later", true, frames, 10 * ms, 10 * ms, frames, 10 * ms, 10 * ms},
		{"200 ms before its image", true, frames, -200 * ms, -10 * ms, frames, 0, 0},
		{"400 ms late", true, frames, 400 * ms, 0, 0, 150 * ms, 0},
		{"stops", true, 20, 5 * ms, 0, 20, 5 * ms, 0},
		{"never comes", true, 0, 0, 0, 0, 150 * ms, 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := newPlayer(t, Every, test.expected, "")
			p.stream(frames, start, start, p.image)
			p.stream(test.depths, start+test.late, start+test.skew, p.depths)
			out, paired := p.play(4*time.Second, ms), 0
			for _, f := range out {
				if f.depth != nil && *f.DepthSkew == test.skew {
					paired++
				} else if f.depth != nil || noted(f.frame.Notes, "no depth") != test.expected {
					t.Fatalf("at %v: skew %v, notes %q", f.stamp(), f.DepthSkew, f.frame.Notes)
				}
				if f.at-f.stamp() > 150*ms || f.frame.Calibration == nil {
					t.Fatalf("the frame of %v came at %v with calibration %v", f.stamp(), f.at, f.frame.Calibration)
				}
			}
			if len(out) != frames || paired != test.paired {
				t.Fatalf("%d frames, %d with depth", len(out), paired)
			}
			if first, last := out[0].at-out[0].stamp(), out[frames-1].at-out[frames-1].stamp(); first != test.firstDelay || last != test.lastDelay {
				t.Errorf("the first waited %v and the last %v", first, last)
			}
		})
	}
}

func TestWaitingResumesWhenDepthAndTransformsDo(t *testing.T) {
	p := newPlayer(t, Every, true, "world")
	p.stream(60, 0, time.Second, p.image)
	p.stream(30, 30*period+20*ms, time.Second+30*period, p.depths)
	p.stream(30, 30*period+50*ms, time.Second+30*period, p.moves)
	for _, f := range p.play(3*time.Second, ms)[38:] {
		if f.depth == nil || f.frame.Target == nil {
			t.Fatalf("at %v: %q", f.stamp(), f.frame.Notes)
		}
	}
}

func TestPairsDoNotDependOnWhenTheyAreCollected(t *testing.T) {
	collect := func(mode Mode, every time.Duration) (frames [][2]time.Duration, skipped uint64) {
		p := newPlayer(t, mode, true, "")
		p.stream(30, 0, time.Second, p.image)
		p.stream(10, 140*ms, time.Second+5*ms, p.depths)
		p.stream(20, 10*period+160*ms, time.Second+10*period, p.depths)
		for _, f := range p.play(2*time.Second, every) {
			frames = append(frames, [2]time.Duration{f.stamp(), *f.DepthSkew})
		}
		return frames, p.Skipped()
	}
	prompt, _ := collect(Every, ms)
	if lazy, _ := collect(Every, 500*ms); len(prompt) != 30 || !slices.Equal(prompt, lazy) {
		t.Errorf("got %v and %v", prompt, lazy)
	}
	if newest, skipped := collect(Newest, 500*ms); len(newest) != 3 || skipped != 27 || newest[2] != prompt[29] {
		t.Errorf("the newest were %v, with %d skipped", newest, skipped)
	}
}

func TestEachPassOfALoopingBagIsTheSame(t *testing.T) {
	const frames = 450
	for _, imagesLate := range []time.Duration{0, 200 * ms} {
		p := newPlayer(t, Every, true, "world")
		for pass := range time.Duration(3) {
			from := pass * (frames + 8) * period
			p.stream(frames, from+imagesLate, time.Hour, p.image)
			p.stream(frames, from+5*ms, time.Hour, p.depths)
			p.stream(frames, from+9*ms, time.Hour, func(now, stamp time.Duration) error {
				return p.Transforms(now, link("world", "hand", stamp, geom.Vec{X: stamp.Seconds(), Y: float64(pass)}), false)
			})
		}
		must(t, p.Transforms(0, link("hand", optical, 0, geom.Vec{}), true))
		out := p.play(50*time.Second, ms)
		for i, f := range out {
			if want := (geom.Vec{X: f.stamp().Seconds(), Y: float64(i / frames)}); f.depth == nil || f.frame.Target == nil || f.frame.Target.Pose.Position != want {
				t.Fatalf("frame %d: target %v, notes %q", i, f.frame.Target, f.frame.Notes)
			}
		}
		if len(out) != 3*frames {
			t.Errorf("%d frames came", len(out))
		}
	}
}

func TestQueuesAreBoundedWhenOneInputIsAbsent(t *testing.T) {
	for _, images := range []bool{true, false} {
		p, count := newPlayer(t, Newest, true, "world"), 0
		if images {
			p.stream(10000, 0, 0, p.image)
			count = 10000
		} else {
			p.stream(10000, 0, 0, p.depths)
		}
		if out := p.play(331*time.Second, time.Second); len(out)+int(p.Skipped()) != count {
			t.Errorf("%d frames came and %d were skipped", len(out), p.Skipped())
		}
	}
}

func TestStampsThatStandStillDoNotReuseDepth(t *testing.T) {
	p := newPlayer(t, Every, true, "")
	p.stream(4, 0, 0, func(now, _ time.Duration) error { return p.image(now, 0) })
	p.stream(2, 5*ms, 0, func(now, _ time.Duration) error { return p.depths(now, 0) })
	for i, f := range p.play(time.Second, ms) {
		if (f.depth != nil) != (i < 2) {
			t.Errorf("frame %d has depth %v", i, f.depth)
		}
	}
}

func TestWhichTargetsAreFixed(t *testing.T) {
	for target, want := range map[string]bool{"map": true, "odom": true, "base_link": false, optical: false} {
		p := newPlayer(t, Every, false, target)
		for _, l := range [][2]string{{"map", "odom"}, {"odom", "base_link"}, {"base_link", optical}} {
			must(t, p.Transforms(0, link(l[0], l[1], 0, geom.Vec{}), false))
		}
		p.stream(1, 0, 0, p.image)
		if got := p.play(0, ms)[0].frame.Target; got == nil || got.Fixed != want {
			t.Errorf("%s: got %v", target, got)
		}
	}
}

func TestCalibrationFollowsREP104(t *testing.T) {
	m := info()
	m.DistortionModel, m.D, m.P = "plumb_bob", []float64{0.1, 0, 0, 0, 0.2}, [12]float64{0: 500, 2: 300, 5: 510, 6: 200}
	m.BinningX, m.BinningY, m.ROI = 2, 2, msgs.RegionOfInterest{XOffset: 100, YOffset: 40, Width: 400, Height: 200}
	for rectified, want := range map[bool]camera.Calibration{
		false: {Width: 200, Height: 100, Fx: 300, Fy: 300, Cx: 109.75, Cy: 99.75, Lens: camera.Rational, D: [8]float64{0: 0.1, 4: 0.2}},
		true:  {Width: 200, Height: 100, Fx: 250, Fy: 255, Cx: 100, Cy: 80},
	} {
		if got, err := calibrate(&m, rectified); err != nil || *got != want {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
	m.DistortionModel = "double_sphere"
	if _, err := calibrate(&m, false); err == nil || !strings.Contains(err.Error(), "double_sphere") {
		t.Errorf("an unknown lens gave %v", err)
	}
	if _, err := calibrate(&msgs.CameraInfo{}, false); err == nil {
		t.Error("an uncalibrated camera was taken")
	}
	for topic, want := range map[string]bool{"/zed/left/image_rect_color/compressed": true, "/direct/image_raw": false} {
		if f := (Feed{settings: settings.Default(), sources: Sources{ImageTopic: topic}}); f.rectified() != want {
			t.Errorf("%s: rectified is not %t", topic, want)
		}
	}
}

func FuzzMessages(f *testing.F) {
	f.Add(cdr.Marshal(msgs.Image{Header: header(1, optical), Width: 1, Height: 1, Step: 3, Encoding: "rgb8", Data: []byte{1, 2, 3}}),
		cdr.Marshal(info()), link("world", optical, 1, geom.Vec{}))
	f.Fuzz(func(t *testing.T, image, info, transforms []byte) {
		p := newPlayer(t, Every, true, "world")
		p.lent = 2
		m := Message{Data: image, Release: func() { p.lent-- }}
		_, _, _, _ = p.CameraInfo(0, info), p.Transforms(0, transforms, false), p.Image(0, m), p.Depth(0, m)
		p.Flush()
		if pair, _ := p.Next(0); pair != nil {
			_, _ = pair.Frame(new(sensor.Decoder))
			pair.Release()
		}
		p.play(0, ms)
	})
}
