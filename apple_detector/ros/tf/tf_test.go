package tf

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"orchard/apple_detector/geom"
	"orchard/apple_detector/ros/msgs"
)

// along returns a transform that moves along x and turns about z.
func along(parent, child string, stamp time.Duration, x, turn float64) msgs.TransformStamped {
	return msgs.TransformStamped{
		Header: msgs.Header{Stamp: msgs.TimeAt(int64(stamp)), FrameID: parent}, ChildFrameID: child,
		Transform: msgs.Transform{Translation: geom.Vec{X: x}, Rotation: geom.Turn(geom.Vec{Z: 1}, turn)},
	}
}

func add(t *testing.T, b *Buffer, static bool, transforms ...msgs.TransformStamped) {
	t.Helper()
	for _, transform := range transforms {
		if err := b.Add(transform, static); err != nil {
			t.Fatal(err)
		}
	}
}

func robot(t *testing.T) *Buffer {
	b := new(Buffer)
	add(t, b, true, along("/hand", "camera", 0, 0.1, 0), along("base", "bin", 0, 2, math.Pi))
	add(t, b, false, along("base", "hand", 11*time.Second, 1, math.Pi), along("base", "hand", 10*time.Second, 0, 0), along("odom", "base", 0, 5, 0))
	return b
}

func TestLookupInterpolatesAndIgnoresLinksAbove(t *testing.T) {
	b := robot(t)
	add(t, b, false, along("base", "hand", 11*time.Second, 1, math.Pi/2)) // It replaces the one of that stamp.
	side := 0.1 / math.Sqrt2
	pose, err := b.Lookup("bin", "/camera", 10500*time.Millisecond)
	if want := (geom.Vec{X: 1.5 - side, Y: -side}); err != nil || pose.Position.Sub(want).Norm() > 1e-9 {
		t.Errorf("got %v, %v; want %v", pose.Position, err, want)
	}
	if !b.Rides("bin") || b.Rides("odom") {
		t.Error("bin rides on the base, and odom on nothing")
	}
}

func TestErrorsNameTheLink(t *testing.T) {
	b := robot(t)
	add(t, b, false, along("base", "hand", 20*time.Second, 0, 0))
	add(t, b, true, along("a", "b", 0, 0, 0), along("b", "a", 0, 0, 0))
	for _, test := range []struct {
		target, source string
		seconds        time.Duration
		want           string
	}{
		{"world", "camera", 10, `no link between "camera" and "world"`},
		{"base", "camera", 21, `from "base" to "hand" ends before`},
		{"base", "camera", 9, `from "base" to "hand" starts after`},
		{"base", "camera", 15, "has a gap"},
		{"base", "a", 10, "no link"},
	} {
		if _, err := b.Lookup(test.target, test.source, test.seconds*time.Second); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func TestBadTransformsAreRefused(t *testing.T) {
	zeroQuaternion := along("a", "b", 0, 0, 0)
	zeroQuaternion.Transform.Rotation.W = 0
	for _, bad := range []msgs.TransformStamped{zeroQuaternion, along("a", "b", 0, math.NaN(), 0), along("a", "/a", 0, 0, 0), along("", "b", 0, 0, 0)} {
		if new(Buffer).Add(bad, false) == nil {
			t.Errorf("%v was taken", bad)
		}
	}
}

func TestAJumpBackDropsOnlyTheOldFuture(t *testing.T) {
	b := robot(t)
	add(t, b, false, along("odom", "base", 11*time.Second, 5, 0), along("base", "hand", time.Second, 3, 0))
	b.ForgetAfter(6 * time.Second)
	if pose, err := b.Lookup("base", "camera", time.Second); err != nil || pose.Position.X != 3.1 {
		t.Errorf("got %v, %v", pose, err)
	}
	if _, err := b.Lookup("odom", "camera", time.Second); err == nil {
		t.Error("the last pass's odometry was used")
	}
}

func TestAShortLoopKeepsTheNewPass(t *testing.T) {
	const ms = time.Millisecond
	b := new(Buffer)
	add(t, b, false, along("base", "hand", 0, 1, 0), along("base", "hand", 700*ms, 2, 0), along("base", "hand", 0, 3, 0))
	b.ForgetAfter(350 * ms)
	if pose, err := b.Lookup("base", "hand", 0); err != nil || pose.Position.X != 3 {
		t.Errorf("got %v, %v", pose, err)
	}
	if _, err := b.Lookup("base", "hand", 100*ms); err == nil {
		t.Error("the last pass's sample was used")
	}
}

func TestHistoryAndFramesAreBounded(t *testing.T) {
	b := robot(t)
	for i := range 3 * maxSamples {
		stamp := 11*time.Second + time.Duration(i)*time.Millisecond
		add(t, b, false, along("base", "hand", stamp, 0, 0), along("camera", fmt.Sprint("tag", i/8), stamp, 0, 0))
	}
	if samples := len(b.links["hand"].samples); len(b.links) > maxFrames || samples > maxSamples || b.links["camera"] == nil {
		t.Errorf("%d frames and %d samples are kept", len(b.links), samples)
	}
}
