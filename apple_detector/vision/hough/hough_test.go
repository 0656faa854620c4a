package hough

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"orchard/apple_detector/geom"
)

var options = Options{MinRadius: 8, MaxRadius: 24, EdgeThreshold: 0.1, MinStrength: 0.25, Smoothing: 1}

// disks draws soft-edged disks, each brighter than the last, on a noisy ground.
func disks(width, height int, noise float64, circles ...geom.Circle) *image.Gray {
	picture, random := image.NewGray(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(1, 0))
	for i := range picture.Pix {
		value := 50.0
		for k, c := range circles {
			cover := 1 / (1 + math.Exp(2*(c.Distance(float64(i%width), float64(i/width))-c.Radius)))
			value += cover * (130 + 80*float64(k) - value)
		}
		picture.Pix[i] = byte(value + noise*random.NormFloat64() + 0.5)
	}
	return picture
}

func near(got Peak, want geom.Circle, tolerance float64) bool {
	return got.Distance(want.X, want.Y) <= tolerance && math.Abs(got.Radius-want.Radius) <= 0.05*want.Radius
}

func TestADiskGivesOnePeakOfAboutOne(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	var transform Transform
	for i := range 60 {
		want := geom.Circle{X: 35 + 10*random.Float64(), Y: 30 + 10*random.Float64(), Radius: 9.5 + 13*random.Float64()}
		o := options
		o.Smoothing = 1 + i%3
		peaks := transform.Find(disks(80, 70, 1, want), o)
		if len(peaks) != 1 || !near(peaks[0], want, 0.4) || math.Abs(peaks[0].Strength-1) > 0.25 {
			t.Errorf("%+v, smoothing %d: got %+v", want, o.Smoothing, peaks)
		}
	}
}

func TestACentreBetweenPixelsIsFoundOnce(t *testing.T) {
	for _, want := range []geom.Circle{{X: 40.5, Y: 35, Radius: 15}, {X: 40, Y: 35.5, Radius: 15}, {X: 40.5, Y: 35.5, Radius: 15}} {
		if peaks := new(Transform).Find(disks(80, 70, 0, want), options); len(peaks) != 1 || !near(peaks[0], want, 0.01) {
			t.Errorf("%+v: got %+v", want, peaks)
		}
	}
}

func TestDisksOneRadiusApartAreBothFound(t *testing.T) {
	back, front := geom.Circle{X: 35, Y: 35, Radius: 16}, geom.Circle{X: 51, Y: 35, Radius: 16}
	peaks := new(Transform).Find(disks(90, 70, 1, back, front), options)
	if len(peaks) != 2 || !near(peaks[0], front, 0.5) || !near(peaks[1], back, 0.5) {
		t.Errorf("got %+v", peaks)
	}
}

func TestHalfADiskOnTheEdgeHasHalfTheStrength(t *testing.T) {
	want := geom.Circle{X: 0, Y: 35, Radius: 18}
	peaks := new(Transform).Find(disks(60, 70, 0, want), options)
	if len(peaks) != 1 || !near(peaks[0], want, 0.5) || math.Abs(peaks[0].Strength-0.5) > 0.12 {
		t.Errorf("got %+v", peaks)
	}
}

func TestADarkDiskNeedsEitherSide(t *testing.T) {
	want := geom.Circle{X: 40, Y: 35, Radius: 15}
	picture, o := disks(80, 70, 1, want), options
	for i := range picture.Pix {
		picture.Pix[i] ^= 255
	}
	if peaks := new(Transform).Find(picture, o); len(peaks) != 0 {
		t.Errorf("got %+v", peaks)
	}
	o.EitherSide = true
	if peaks := new(Transform).Find(picture, o); len(peaks) != 1 || !near(peaks[0], want, 0.4) {
		t.Errorf("with EitherSide, got %+v", peaks)
	}
}

func TestNoiseAndEvenPicturesGiveNothing(t *testing.T) {
	for _, noise := range []float64{0, 1, 12} {
		if peaks := new(Transform).Find(disks(200, 200, noise), options); len(peaks) != 0 {
			t.Errorf("noise %g: got %+v", noise, peaks)
		}
	}
}

func TestAMirroredPictureGivesMirroredPeaks(t *testing.T) {
	picture, o := disks(91, 70, 10, geom.Circle{X: 30.3, Y: 35, Radius: 16}), options
	o.MinStrength = 0.1
	peaks := slices.Clone(new(Transform).Find(picture, o))
	for row := range slices.Chunk(picture.Pix, picture.Stride) {
		slices.Reverse(row)
	}
	mirrored := new(Transform).Find(picture, o)
	if len(mirrored) != len(peaks) || len(peaks) < 5 {
		t.Fatalf("%d peaks, and %d mirrored", len(peaks), len(mirrored))
	}
	for i, p := range peaks {
		if p.X = 90 - p.X; !near(mirrored[i], p.Circle, 0.01) {
			t.Errorf("peak %d: got %+v, want %+v", i, mirrored[i], p)
		}
	}
}

func TestTinyPictures(t *testing.T) {
	var transform Transform
	for size := range 25 {
		if peaks := transform.Find(disks(size%5, size/5, 20), options); len(peaks) != 0 {
			t.Errorf("%d x %d: got %+v", size%5, size/5, peaks)
		}
	}
}

func TestASubImageNeedsNoAllocation(t *testing.T) {
	patch := disks(200, 200, 1, geom.Circle{X: 130, Y: 90, Radius: 15}).SubImage(image.Rect(100, 60, 164, 124)).(*image.Gray)
	var transform Transform
	if peaks := transform.Find(patch, options); len(peaks) != 1 || !near(peaks[0], geom.Circle{X: 30, Y: 30, Radius: 15}, 0.4) {
		t.Errorf("got %+v", peaks)
	}
	if n := testing.AllocsPerRun(5, func() { transform.Find(patch, options) }); n != 0 {
		t.Errorf("%g allocations", n)
	}
}

func BenchmarkFind320(b *testing.B) {
	picture := disks(320, 320, 10)
	var transform Transform
	for b.Loop() {
		transform.Find(picture, options)
	}
}
