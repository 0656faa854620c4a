package rim

import (
	"math"
	"math/rand/v2"
	"testing"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/vision/pyramid"
)

// measure paints a red disk, right of whose line a leaf hides it, and measures it from a guess with a true mask.
func measure(t *testing.T, disk, guessed geom.Circle, leafFrom float64) fruit.Fruit {
	t.Helper()
	picture := frame.NewImage(int(2*disk.X), int(2*disk.Y))
	inside := func(x, y float64) float64 { return min(disk.Radius-disk.Distance(x, y), leafFrom-x) }
	for y := range picture.Height {
		for x := range picture.Width {
			cover := max(0, min(1, inside(float64(x), float64(y))+0.5))
			copy(picture.Row(y)[3*x:], []byte{40, byte(120 - 80*cover), byte(60 + 150*cover)})
		}
	}
	guess := Guess{Circle: guessed, Stddev: 0.08 * guessed.Radius}
	guess.Mask.Around = geom.Circle{X: guessed.X, Y: guessed.Y, Radius: 1.6 * guessed.Radius}
	for i := range guess.Mask.Logits {
		guess.Mask.Logits[i] = float32(max(-6, min(6, 40*inside(guess.Mask.centre(i))/disk.Radius)))
	}
	var levels pyramid.Pyramid
	if err := levels.Build(picture, 0); err != nil {
		t.Fatal(err)
	}
	return new(Measurer).Measure(&levels, &guess, 7)
}

func TestADiskIsMeasuredFromAnyRoughGuess(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		r := 15 * math.Pow(10, random.Float64())
		disk := geom.Circle{X: 1.5*r + random.Float64(), Y: 1.5*r + random.Float64(), Radius: r}
		off := func() float64 { return r * 0.12 * (random.Float64() - 0.5) }
		leafFrom := disk.X + r*(0.1+1.4*random.Float64())
		f := measure(t, disk, geom.Circle{X: disk.X + off(), Y: disk.Y + off(), Radius: r + off()}, leafFrom)
		if miss := max(disk.Distance(f.X, f.Y), math.Abs(f.Radius-r)); miss > 0.015*r {
			t.Errorf("%v, hidden from x = %.0f, gave %v", disk, leafFrom, f.Circle)
		}
		for _, p := range f.Contour {
			if math.Abs(disk.Distance(float64(p.X), float64(p.Y))-r) > 0.06*r {
				t.Errorf("the contour's %v is not on the rim of %v", p, disk)
			}
		}
	}
}

func TestUncertaintyGrowsAsLessRimIsSeen(t *testing.T) {
	disk, last := geom.Circle{X: 60.3, Y: 60.6, Radius: 30}, 0.0
	for _, leafFrom := range []float64{120, 60, 38} {
		f := measure(t, disk, disk, leafFrom)
		if f.RadiusStddev <= last {
			t.Errorf("hidden from x = %g, the deviation is %.2f px, after %.2f", leafFrom, f.RadiusStddev, last)
		}
		last = f.RadiusStddev
	}
}

func TestWithNoRimTheGuessAndItsDoubtRemain(t *testing.T) {
	disk := geom.Circle{X: 60, Y: 60, Radius: 30}
	if f := measure(t, disk, disk, 0); f.Circle != disk || f.RadiusStddev < 0.08*disk.Radius || len(f.Contour) != 0 {
		t.Errorf("got %v ± %.2f, with %d points of contour", f.Circle, f.RadiusStddev, len(f.Contour))
	}
}
