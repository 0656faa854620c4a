package network

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gocv.io/x/gocv"

	"orchard/apple_detector/detect/stage"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/render"
	"orchard/apple_detector/settings"
)

var pipelines = []string{settings.PipelineOverlapped, settings.PipelineYoung}

func detector(t *testing.T, change func(*settings.Detect)) *Detector {
	t.Helper()
	s := settings.Default().Detect
	change(&s)
	d, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.Close)
	return d
}

func unchanged(*settings.Detect) {}

func detect(t *testing.T, d *Detector, picture frame.Image, watch stage.Watcher) []fruit.Fruit {
	t.Helper()
	fruits, err := d.Detect(picture, watch)
	if err != nil {
		t.Fatal(err)
	}
	return fruits
}

func scene(width, height int, circles ...geom.Circle) frame.Image {
	s := render.Scene{Width: width, Height: height, Backdrop: render.Backdrop{Depth: 2, LeafLength: max(40, circles[0].Radius)}}
	for i, c := range circles {
		s.Things = append(s.Things, render.Fruit{Circle: c, Depth: 1 + float64(i)/100, Seed: uint64(i)})
	}
	return s.Render().Image
}

func expect(t *testing.T, fruits []fruit.Fruit, wanted ...geom.Circle) {
	t.Helper()
	if len(fruits) != len(wanted) {
		t.Errorf("found %d fruit, want %d", len(fruits), len(wanted))
	}
	for _, c := range wanted {
		if !slices.ContainsFunc(fruits, func(f fruit.Fruit) bool {
			return max(c.Distance(f.X, f.Y), math.Abs(f.Radius-c.Radius)) < max(0.5, 0.02*c.Radius)
		}) {
			t.Errorf("%v was not found", c)
		}
	}
}

func TestEveryScaleWorksWithNoSettingChanged(t *testing.T) {
	d := detector(t, unchanged)
	for _, radius := range []float64{11, 20, 35, 45, 70, 90, 140, 250, 290} {
		c := geom.Circle{X: 380.3, Y: 310.5, Radius: radius}
		expect(t, detect(t, d, scene(801, 613, c), nil), c)
	}
}

func TestFruitOnTheSeamOfTwoBandsIsFoundOnce(t *testing.T) {
	var circles []geom.Circle
	for i := range 40 { // A staircase, so that some fruit straddles any seam near the middle.
		circles = append(circles, geom.Circle{X: 40 + 60*float64(i), Y: 400 + 5.1*float64(i), Radius: 20})
	}
	picture := scene(2450, 1000, circles...)
	if picture.Width*picture.Height <= bandPixels {
		t.Fatal("the picture fits in one band")
	}
	expect(t, detect(t, detector(t, unchanged), picture, nil), circles...)
}

func TestOnlyTheRadiiWantedAreReported(t *testing.T) {
	tiny, small, large := geom.Circle{X: 50, Y: 50, Radius: 7}, geom.Circle{X: 130, Y: 120, Radius: 20}, geom.Circle{X: 320, Y: 150, Radius: 90}
	picture := scene(480, 300, tiny, small, large)
	expect(t, detect(t, detector(t, unchanged), picture, nil), small, large)
	expect(t, detect(t, detector(t, func(s *settings.Detect) { s.MinRadius = 50 }), picture, nil), large)
	expect(t, detect(t, detector(t, func(s *settings.Detect) { s.MinRadius, s.MaxRadius = 6, 40 }), picture, nil), tiny, small)
}

func TestAFrameAlwaysGivesTheSameFruit(t *testing.T) {
	orchard := render.Orchard{Width: 500, Height: 410, MinRadius: 16, MaxRadius: 30, Leaves: 1}
	picture := orchard.Scene(1).Render().Image
	want := detect(t, detector(t, func(s *settings.Detect) { s.Threads = 1 }), picture, nil)
	if len(want) < 5 {
		t.Fatalf("only %d fruit", len(want))
	}
	padded := frame.Image{Width: picture.Width, Height: picture.Height, Stride: picture.Stride + 7}
	for y := range picture.Height {
		padded.Pix = append(append(padded.Pix, picture.Row(y)...), "padding"...)
	}
	d := detector(t, func(s *settings.Detect) { s.Threads = 3 })
	detect(t, d, orchard.Scene(2).Render().Image, nil)
	var stages []string
	if got := detect(t, d, padded, func(name string, _ gocv.Mat) { stages = append(stages, name) }); !reflect.DeepEqual(got, want) {
		t.Error("other threads, an earlier frame, padded rows or a watcher changed the fruit")
	}
	if !slices.Equal(stages, []string{"proposals", "masks"}) {
		t.Errorf("the stages shown are %v", stages)
	}
}

func TestNoiseAndFlatColoursOfAnySizeHoldNoFruit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sizes := [][2]int{{1, 1}, {1, 700}, {700, 2}, {17, 15}, {33, 65}, {100, 100}, {320, 240}, {640, 480}}
	for _, pipeline := range pipelines {
		d := detector(t, func(s *settings.Detect) { s.Pipeline = pipeline })
		for i := range 25 * len(sizes) {
			picture := frame.NewImage(sizes[i%len(sizes)][0], sizes[i%len(sizes)][1])
			colour, noise := [3]int{random.IntN(256), random.IntN(256), random.IntN(256)}, []int{0, 20, 255}[i%3]
			for j := range picture.Pix {
				picture.Pix[j] = byte(max(0, min(255, colour[j%3]+random.IntN(2*noise+1)-noise)))
			}
			if fruits := detect(t, d, picture, nil); len(fruits) > 0 {
				t.Errorf("%s: %v ± %d at %d x %d gave %v", pipeline, colour, noise, picture.Width, picture.Height, fruits[0].Circle)
			}
		}
	}
}

func TestAWrongModelIsRefusedWithTheReason(t *testing.T) {
	proposer, _ := read("", "proposer.onnx")
	examiner, _ := read("", "examiner.onnx")
	for reason, files := range map[string][2][]byte{
		"":                               {proposer, examiner},
		"holds examiner.onnx":            {proposer, nil},
		"loading proposer.onnx":          {proposer[:len(proposer)/2], examiner},
		`says that it is "examiner 1"`:   {examiner, proposer},
		`this version needs "proposer 1`: {bytes.Replace(proposer, []byte("proposer 1"), []byte("proposer 9"), 1), examiner},
		"not made by training/train.py":  {bytes.ReplaceAll(proposer, []byte("apple_detector"), []byte("something_else")), examiner},
		"do not run as they should":      {bytes.ReplaceAll(proposer, []byte("cells"), []byte("boxes")), examiner},
	} {
		s := settings.Default().Detect
		s.Network.Model = t.TempDir()
		for i, name := range []string{"proposer.onnx", "examiner.onnx"} {
			if files[i] != nil {
				if err := os.WriteFile(filepath.Join(s.Network.Model, name), files[i], 0o600); err != nil {
					t.Fatal(err)
				}
			}
		}
		switch d, err := New(s); {
		case err == nil && reason == "":
			d.Close()
		case err == nil || reason == "" || !strings.Contains(err.Error(), reason) || !strings.Contains(err.Error(), s.Network.Model):
			t.Errorf("got %v, want %q", err, reason)
		}
	}
}
