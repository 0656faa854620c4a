package feed

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"orchard/apple_detector/engine"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/locate/locatetest"
	"orchard/apple_detector/render"
	"orchard/apple_detector/ros/cdr"
	"orchard/apple_detector/ros/msgs"
	"orchard/apple_detector/ros/sensor"
	"orchard/apple_detector/settings"
)

// rig is a feed before the real engine.
type rig struct {
	*Feed
	t       *testing.T
	engine  *engine.Engine
	decoder sensor.Decoder
}

func newRig(t *testing.T, parameters map[string]any) *rig {
	s := settings.Default()
	for name, value := range parameters {
		must(t, s.Set(name, value))
	}
	e, err := engine.New(s)
	must(t, err)
	t.Cleanup(e.Close)
	r := &rig{Feed: New(s, Every), t: t, engine: e}
	r.Expect(Sources{Depth: true})
	must(t, r.CameraInfo(0, cdr.Marshal(info())))
	return r
}

func (r *rig) show(now time.Duration, image, depth msgs.Image) engine.Result {
	r.t.Helper()
	must(r.t, r.Image(now, Message{Data: cdr.Marshal(image)}))
	must(r.t, r.Depth(now, Message{Data: cdr.Marshal(depth)}))
	r.Flush()
	pair, _ := r.Next(now)
	defer pair.Release()
	frame, err := pair.Frame(&r.decoder)
	must(r.t, err)
	result, err := r.engine.Process(frame)
	must(r.t, err)
	return result
}

// shoot renders an apple of 80 mm, and anything else, before foliage at 1.5 m.
func shoot(at geom.Vec, others ...render.Thing) render.Picture {
	return render.Scene{
		Width: 640, Height: 480, Camera: render.Camera{Fx: 600, Fy: 600, Cx: 319.5, Cy: 239.5}, Backdrop: render.Backdrop{Depth: 1.5},
		Things: append(others, render.Fruit{Sphere: render.Sphere{X: at.X, Y: at.Y, Z: at.Z, Radius: 0.04}}),
	}.Render()
}

// messages returns a picture's colour, and its depth in millimetres.
func messages(p render.Picture, h msgs.Header) (image, depth msgs.Image) {
	depth = msgs.Image{Header: h, Width: 640, Height: 480, Step: 1280, Encoding: "16UC1"}
	for _, z := range p.Depth {
		depth.Data = binary.LittleEndian.AppendUint16(depth.Data, uint16(1000*z+0.5))
	}
	return msgs.Image{Header: h, Width: 640, Height: 480, Step: 1920, Encoding: "bgr8", Data: p.Image.Pix}, depth
}

func TestFaultsFromTheField(t *testing.T) {
	centre := geom.Vec{Z: 1}
	picture := shoot(centre)
	type parameters = map[string]any
	type change = func(r *rig, image, depth *msgs.Image)
	floats := func(scale float32) change {
		return func(_ *rig, _, depth *msgs.Image) {
			z := make([]float32, len(picture.Depth))
			for i := range z {
				z[i] = scale * picture.Depth[i]
			}
			depth.Encoding, depth.Step, depth.Data = "32FC1", 4*640, locatetest.Depth(z, 640, 480).Data
		}
	}
	halved := func(_ *rig, _, depth *msgs.Image) {
		for i := range 320 * 240 {
			copy(depth.Data[2*i:], depth.Data[i/320*2560+i%320*4:][:2])
		}
		depth.Width, depth.Height, depth.Step = 320, 240, 640
	}
	labelled := func(frame string) change {
		return func(r *rig, image, depth *msgs.Image) {
			image.Header.FrameID, depth.Header.FrameID = frame, frame
			must(t, r.Transforms(0, link("camera_link", optical, 0, geom.Vec{}), true))
			must(t, r.Transforms(0, link("world", "camera_link", 0, geom.Vec{}), true))
		}
	}
	ownFrame := func(_ *rig, _, depth *msgs.Image) { depth.Header.FrameID = "depth_optical" }
	for _, test := range []struct {
		name       string
		parameters parameters
		change     change
		status     fruit.PositionStatus
		frame      string
		note       string
	}{
		{"millimetres", nil, nil, fruit.Measured, optical, ""},
		{"metres", nil, floats(1), fruit.Measured, optical, ""},
		{"millimetres as floats", nil, floats(1000), fruit.Implausible, optical, "locate.depth_scale"},
		{"the same with a scale", parameters{"locate.depth_scale": 0.001}, floats(1000), fruit.Measured, optical, ""},
		{"all NaN", nil, floats(float32(math.NaN())), fruit.NoDepthOnFruit, optical, ""},
		{"depth cut short", nil, func(_ *rig, _, d *msgs.Image) { d.Data = d.Data[:99] }, fruit.NoDepth, optical, "depth cannot be read"},
		{"depth in its own frame", nil, ownFrame, fruit.DepthNotAligned, optical, "aligned_depth_to_color"},
		{"depth at half size", nil, halved, fruit.DepthNotAligned, optical, "320 x 240"},
		{"the same when trusted", parameters{"locate.depth_aligned": true}, halved, fruit.Measured, optical, ""},
		{"another camera's calibration", nil, func(_ *rig, i, _ *msgs.Image) { i.Height = 400 }, fruit.NoCalibration, optical, "640 x 400"},
		{"an empty frame_id", nil, labelled(""), fruit.Measured, "", "camera_frame"},
		{"the body's frame", nil, labelled("camera_link"), fruit.Measured, "camera_link", "camera_frame"},
		{"the same with a target", parameters{"target_frame": "world"}, labelled("camera_link"), fruit.Untransformed, "camera_link", optical},
		{"the same overridden", parameters{"target_frame": "world", "camera_frame": optical}, labelled("camera_link"), fruit.Measured, "world", ""},
		{"no static TF", parameters{"target_frame": "world"}, nil, fruit.Untransformed, optical, `no link between "camera_optical" and "world"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := newRig(t, test.parameters)
			image, depth := messages(picture, header(time.Second, optical))
			if test.change != nil {
				test.change(r, &image, &depth)
			}
			got := r.show(0, image, depth)
			if len(got.Fruits) != 1 || got.PositionFrame != test.frame || noted(got.Notes, test.note) != (test.note != "") {
				t.Fatalf("%d fruit in %q, with notes %q", len(got.Fruits), got.PositionFrame, got.Notes)
			}
			f, placed := got.Fruits[0], test.status == fruit.Measured || test.status == fruit.Untransformed
			if f.PositionStatus != test.status || placed != (f.Position != nil) || placed && f.Position.Sub(centre).Norm() > 0.002 {
				t.Errorf("got %s at %v, want %s", f.PositionStatus, f.Position, test.status)
			}
		})
	}
}

func TestTheSceneWaitsForStaticTFThatComesLate(t *testing.T) {
	r, picture := newRig(t, map[string]any{"target_frame": "world"}), shoot(geom.Vec{Z: 1})
	for i := range time.Duration(5) {
		if i == 4 {
			must(t, r.Transforms(i*period, link("world", optical, 0, geom.Vec{X: 2}), true))
		}
		image, depth := messages(picture, header(i*period, optical))
		fruits, scene := r.show(i*period, image, depth).Fruits, r.engine.Tracker().Scene()
		if len(fruits) != 1 || fruits[0].ID != 1 || len(scene) != int(i/4) || i == 4 && math.Abs(scene[0].Centre.X-2) > 0.002 {
			t.Fatalf("frame %d: fruit %v, scene %v", i, fruits, scene)
		}
	}
}

// The camera stamps its images 50 ms late, and they take 200 ms to come. A leaf
// slides over the fruit, hides it wholly for a second, and slides away.
func TestAStillFruitFromAMovingCamera(t *testing.T) {
	const step, offset, delay = 100 * ms, 50 * ms, 200 * ms
	r, random := newRig(t, map[string]any{"target_frame": "world", "time_offset": -offset.Seconds()}), rand.New(rand.NewPCG(1, 1))
	truth := geom.Vec{X: 0.32, Y: 0.05, Z: 0.9}
	cameraAt := func(stamp time.Duration) geom.Vec { return geom.Vec{X: 0.24, Z: 0.07}.Scale(stamp.Seconds()) } // 0.25 m/s.
	var transformed time.Duration
	worst, seen := 0.0, 0
	for i := range 26 {
		taken := time.Duration(i) * step
		for ; transformed <= taken+delay; transformed += 13 * ms {
			must(t, r.Transforms(transformed, link("world", optical, transformed, cameraAt(transformed)), false))
		}
		at := truth.Sub(cameraAt(taken))
		radius, aside := 600*0.04/at.Z, max(0, math.Abs(float64(i)-12.5)-5.5)
		picture := shoot(at, render.Leaf{
			X: 319.5 + 600*at.X/at.Z, Y: 239.5 + 600*at.Y/at.Z + 0.8*aside*radius, Length: 6 * radius, Width: 3 * radius, Depth: at.Z - 0.1,
		})
		for n := range picture.Depth {
			picture.Depth[n] *= float32(1 + 0.005*random.NormFloat64())
		}
		image, depth := messages(picture, header(taken+offset, optical))
		fruits, visible := r.show(taken+delay, image, depth).Fruits, picture.Fruit[0].VisibleFraction
		if i >= 7 && i <= 18 && visible > 0 || len(fruits) > 1 || visible > 0.6 && len(fruits) == 0 {
			t.Fatalf("frame %d: %d fruit, of one that is %.2f visible", i, len(fruits), visible)
		}
		for _, f := range fruits {
			if f.ID != 1 || f.Position == nil {
				t.Fatalf("frame %d: id %d, %s", i, f.ID, f.PositionStatus)
			}
			worst, seen = max(worst, f.Position.Sub(truth).Norm()), seen+1
		}
	}
	t.Logf("the worst of %d sightings was %.2f mm off", seen, 1000*worst)
	if worst > 0.003 {
		t.Error("want 3 mm at most")
	}
}
