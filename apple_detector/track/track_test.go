package track

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/locate/locatetest"
	"orchard/apple_detector/settings"
)

var apple = locatetest.Apple

// rig films spheres of the world at 30 frames a second.
type rig struct {
	Tracker
	settings settings.Track
	frame    Frame
	noDepth  bool
}

func newRig(fixed bool) *rig {
	view := &camera.View{Calibration: locatetest.Camera(), Pose: geom.Identity()}
	return &rig{settings: settings.Default().Track, frame: Frame{View: view, PositionFrame: "world", Transformed: true, Fixed: fixed}}
}

// film shows the spheres for some frames, and returns the last one's fruit.
func (r *rig) film(frames int, spheres ...geom.Sphere) (fruits []fruit.Fruit) {
	seen := slices.Clone(spheres)
	for i := range seen {
		seen[i].Centre = r.frame.View.Pose.Inverse().Apply(seen[i].Centre)
	}
	for range frames {
		fruits = locatetest.Circles(r.frame.View.Calibration, seen...)
		if !r.noDepth {
			fruits = locatetest.Fruits(r.frame.View.Calibration, seen...)
			for i := range fruits {
				*fruits[i].Position = spheres[i].Centre
			}
		}
		r.frame.Stamp += time.Second / 30
		r.Update(fruits, r.frame, r.settings)
	}
	return fruits
}

func wantIDs(t *testing.T, fruits []fruit.Fruit, want ...uint64) {
	t.Helper()
	var got []uint64
	for _, f := range fruits {
		got = append(got, f.ID)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got ids %v, want %v", got, want)
	}
}

func (r *rig) wantScene(t *testing.T, want ...uint64) {
	t.Helper()
	var got []uint64
	for _, object := range r.Scene() {
		got = append(got, object.ID)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the scene holds %v, want %v", got, want)
	}
}

func TestIdentityFollowsTheImageWithoutDepthOrPose(t *testing.T) {
	r := newRig(false)
	r.noDepth = true
	all := []geom.Sphere{apple(0, 0, 1), apple(0.07, 0.02, 1.05), apple(0.2, -0.2, 0.9), apple(-0.1, 0.15, 1.2)}
	for frame := range 90 {
		r.frame.View.Pose.Position.X += 0.004
		if frame == 70 { // A jolt of three radii.
			r.frame.View.Pose.Orientation = geom.Turn(geom.Vec{X: 1}, 0.12)
		}
		if frame >= 20 && frame < 50 {
			wantIDs(t, r.film(1, all[1:]...), 2, 3, 4)
		} else {
			wantIDs(t, r.film(1, all...), 1, 2, 3, 4)
		}
	}
	r.wantScene(t)
}

func TestALoneFruitCoastsThroughOneSecondHidden(t *testing.T) {
	r := newRig(false)
	for frame := range 50 {
		r.frame.View.Pose.Position.X += 0.25 / 30
		if frame >= 10 && frame < 40 {
			r.film(1)
		} else {
			wantIDs(t, r.film(1, apple(0.2, 0, 1)), 1)
		}
	}
}

func TestIdentitySurvivesLookingAwayInAFixedFrame(t *testing.T) {
	r, a, b := newRig(true), apple(0, 0, 1), apple(0.085, 0, 1)
	r.film(5, a, b)
	r.frame.View.Pose.Orientation = geom.Turn(geom.Vec{Y: 1}, math.Pi)
	r.film(300)
	r.frame.View.Pose = geom.Pose{Position: geom.Vec{X: -0.3, Z: 0.4}, Orientation: geom.Turn(geom.Vec{Y: 1}, 0.5)}
	wantIDs(t, r.film(1, b, a), 2, 1)
}

func TestIdentityGoesOnWhenDepthFailsCloseUp(t *testing.T) {
	for _, fixed := range []bool{true, false} {
		r := newRig(fixed)
		for z := 0.0; z < 0.5; z += 0.008 {
			r.frame.View.Pose.Position.Z, r.noDepth = z, z > 0.3
			wantIDs(t, r.film(1, apple(0.01, 0, 0.6)), 1)
		}
		r.wantScene(t, 1)
	}
}

func TestAFruitUncoveredBehindAnotherIsNew(t *testing.T) {
	r := newRig(true)
	r.film(5, apple(0, 0, 0.8))
	wantIDs(t, r.film(1, apple(0, 0, 0.92)), 2)
}

func TestPositionsFuseOnlyInAFixedFrameAndKeepTheirFloor(t *testing.T) {
	for _, fixed := range []bool{true, false} {
		r, random := newRig(fixed), rand.New(rand.NewPCG(1, 1))
		var rawSquares, squares float64
		for range 300 {
			off := 0.0005 * random.NormFloat64()
			f := r.film(1, apple(off, 0, 1))[0]
			rawSquares, squares = rawSquares+off*off, squares+f.Position.X*f.Position.X
			if stddev := math.Sqrt(f.Uncertainty()[0][0]); stddev < r.settings.HandEyeError {
				t.Fatalf("the standard deviation fell to %g", stddev)
			}
			if stddev := math.Sqrt(f.Uncertainty()[3][3]); stddev < 0.999*0.0005 {
				t.Fatalf("watching made the diameter surer than any sighting: %g", stddev)
			}
		}
		if fixed && squares > rawSquares/5 || !fixed && squares != rawSquares {
			t.Errorf("fixed %t: squared error went from %g to %g", fixed, rawSquares, squares)
		}
	}
}

func TestAFruitThatMovesIsNotSmoothedAndOneOutlierLeavesTheScene(t *testing.T) {
	r, moved := newRig(true), apple(0.02, 0, 1)
	r.film(20, apple(0, 0, 1))
	if f := r.film(1, moved)[0]; f.Sphere() != moved || r.Scene()[0].Centre.X != 0 {
		t.Errorf("after one frame: published %v, scene %v", f.Sphere(), r.Scene())
	}
	if r.film(2, moved); r.Scene()[0].Sphere != moved {
		t.Errorf("after three: %v", r.Scene())
	}
}

func TestExpiry(t *testing.T) {
	for _, test := range []struct {
		name   string
		fixed  bool
		wall   float64
		frames int
	}{
		{"depth sees through its place", true, 1.5, 45},
		{"a leaf is in front", true, 0.8, 900},
		{"depth has a hole", true, 0, 900},
		{"no fixed frame", false, 0.8, 45},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := newRig(test.fixed)
			r.film(3, apple(0, 0, 1))
			r.frame.View = locatetest.View(r.frame.View.Calibration, test.wall, nil)
			r.film(test.frames - 2)
			r.wantScene(t, 1)
			r.film(4)
			r.wantScene(t)
		})
	}
}

func TestAJumpBackResetsAllButClaimsAndReusesNoID(t *testing.T) {
	r, a, b := newRig(true), apple(0, 0, 1), apple(0.2, 0, 1)
	r.film(30, a, b)
	if _, err := r.Reserve(2); err != nil {
		t.Fatal(err)
	}
	r.frame.Stamp = 0
	wantIDs(t, r.film(1, a, b), 3, 2)
	r.wantScene(t, 2)
}

func TestTracksAreBoundedWhileFruitComesAndGoes(t *testing.T) {
	r, random := newRig(true), rand.New(rand.NewPCG(2, 2))
	r.settings.MaxTracks = 50
	for range 2500 {
		r.frame.View.Pose.Position.X += 0.3
		r.film(4, apple(r.frame.View.Pose.Position.X, random.Float64()-0.5, 0.5+2*random.Float64()))
	}
	if len(r.tracks) != 50 || r.lastID < 1000 {
		t.Errorf("%d tracks are kept of %d", len(r.tracks), r.lastID)
	}
}

func TestGuessedAndUntransformedPositionsStayOutOfTheScene(t *testing.T) {
	r := newRig(true)
	stated := func() {
		for range 5 {
			fruits := locatetest.Fruits(r.frame.View.Calibration, apple(0, 0, 1))
			fruits[0].PositionStatus = fruit.StatedDiameter
			r.Update(fruits, r.frame, r.settings)
		}
	}
	stated()
	r.wantScene(t)
	r.settings.StatedInScene = true
	stated()
	r.wantScene(t, 1)

	r = newRig(false)
	r.frame.PositionFrame = ""
	wantIDs(t, r.film(5, apple(0, 0, 1)), 1)
	r.wantScene(t)
}
