package young

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gocv.io/x/gocv"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/paramfile"
	"orchard/apple_detector/render"
	"orchard/apple_detector/settings"
)

func circle(x, y, radius float64) geom.Circle { return geom.Circle{X: x, Y: y, Radius: radius} }

// scene draws green apples before foliage, each in front of the last.
func scene(width, height int, apples ...geom.Circle) render.Scene {
	s := render.Scene{Width: width, Height: height, Backdrop: render.Backdrop{Depth: 3, LeafLength: 40}, Noise: 2, Seed: 1}
	for i, c := range apples {
		s.Things = append(s.Things, render.Fruit{Circle: c, Depth: 1 + 0.1/float64(i+1), Variety: render.Green, Seed: uint64(i)})
	}
	return s
}

func photo(width, height int, apples ...geom.Circle) frame.Image {
	return scene(width, height, apples...).Render().Image
}

func defaults() settings.Detect { return settings.Default().Detect }

func paper(t *testing.T) settings.Detect {
	t.Helper()
	table, err := paramfile.ReadFile("../../../params/young_paper.yaml")
	if err != nil {
		t.Fatal(err)
	}
	s, err := table.Settings("/apple_detector")
	if err != nil {
		t.Fatal(err)
	}
	return s.Detect
}

func newDetector(t testing.TB, s settings.Detect) *Detector {
	t.Helper()
	d, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func detect(t testing.TB, d *Detector, picture frame.Image) []fruit.Fruit {
	t.Helper()
	fruits, err := d.Detect(picture, nil)
	if err != nil {
		t.Fatal(err)
	}
	return fruits
}

// indexOf finds the fruit whose centre and radius are within a share of c's radius.
func indexOf(fruits []fruit.Fruit, c geom.Circle, tolerance float64) int {
	return slices.IndexFunc(fruits, func(f fruit.Fruit) bool {
		return max(f.Distance(c.X, c.Y), math.Abs(f.Radius-c.Radius)) <= tolerance*c.Radius
	})
}

func wantExactly(t *testing.T, fruits []fruit.Fruit, tolerance float64, want ...geom.Circle) {
	t.Helper()
	if len(fruits) != len(want) || slices.ContainsFunc(want, func(c geom.Circle) bool { return indexOf(fruits, c, tolerance) < 0 }) {
		var got []geom.Circle
		for _, f := range fruits {
			got = append(got, f.Circle)
		}
		t.Fatalf("got %.1f, want %.1f", got, want)
	}
}

func TestEverySizeIsFoundWithNoSettingChanged(t *testing.T) {
	apples := []geom.Circle{circle(400, 500, 250), circle(900, 300, 110), circle(1200, 700, 55), circle(1500.5, 200.5, 28), circle(1800, 900, 13)}
	s := scene(1920, 1080, apples...)
	s.Backdrop.LeafLength = 0
	picture := s.Render().Image
	fruits := detect(t, newDetector(t, defaults()), picture)
	wantExactly(t, fruits, 0.04, apples...)
	for _, f := range fruits {
		if f.VisibleFraction < 0.85 || f.CutByFrame || len(f.HiddenBy) > 0 || f.Score > 1 || !(f.RadiusStddev > 0 && f.RadiusStddev < 0.07*f.Radius) {
			t.Errorf("a fruit in full view gave %+v", f)
		}
	}

	limited := defaults()
	limited.MinRadius, limited.MaxRadius = 25, 100
	wantExactly(t, detect(t, newDetector(t, limited), picture), 0.04, apples[2:4]...)
	limited = defaults()
	limited.MaxFruit = 2
	wantExactly(t, detect(t, newDetector(t, limited), picture), 0, fruits[0].Circle, fruits[1].Circle)
}

func TestFruitOneRadiusApartAreBothKept(t *testing.T) {
	back, front := circle(100, 100, 36), circle(136, 100, 36)
	fruits := detect(t, newDetector(t, defaults()), photo(240, 200, back, front))
	wantExactly(t, fruits, 0.05, back, front)
	b, f := indexOf(fruits, back, 0.05), indexOf(fruits, front, 0.05)
	if !slices.Equal(fruits[b].HiddenBy, []uint32{uint32(f)}) || len(fruits[f].HiddenBy) > 0 || math.Abs(fruits[b].VisibleFraction-0.61) > 0.1 {
		t.Errorf("behind: %+v\nin front: %+v", fruits[b], fruits[f])
	}
}

func TestAFruitCutByTheFrameKeepsItsWholeCircle(t *testing.T) {
	apple := circle(14, 80, 32)
	fruits := detect(t, newDetector(t, defaults()), photo(160, 160, apple))
	wantExactly(t, fruits, 0.05, apple)
	if !fruits[0].CutByFrame || fruits[0].VisibleFraction > 0.85 {
		t.Errorf("got %+v", fruits[0])
	}
}

func TestAHighlightIsNoSecondFruit(t *testing.T) {
	apple := circle(130, 120, 80)
	s := scene(260, 240, apple)
	s.Backdrop.LeafLength = 0
	picture := s.Render().Image
	for i := range picture.Pix {
		if circle(110, 100, 0).Distance(float64(i/3%260), float64(i/3/260)) < 14 {
			picture.Pix[i] = 255
		}
	}
	wantExactly(t, detect(t, newDetector(t, defaults()), picture), 0.03, apple)
}

func TestAMirroredPictureGivesMirroredFruit(t *testing.T) {
	picture, d := photo(301, 200, circle(70.5, 60.5, 22), circle(200, 110, 47)), newDetector(t, defaults())
	var want []geom.Circle
	for _, f := range detect(t, d, picture) {
		want = append(want, circle(300-f.X, f.Y, f.Radius))
	}
	for y := range picture.Height {
		slices.Reverse(picture.Row(y))
		for pixel := range slices.Chunk(picture.Row(y), 3) {
			slices.Reverse(pixel)
		}
	}
	if len(want) != 2 {
		t.Fatalf("got %v", want)
	}
	wantExactly(t, detect(t, d, picture), 0.01, want...)
}

func TestThreeHundredSmallFruit(t *testing.T) {
	var apples []geom.Circle
	for i := range 300 {
		apples = append(apples, circle(float64(24+i%20*47), float64(24+i/20*47), float64(13+i%4)))
	}
	fruits := detect(t, newDetector(t, defaults()), photo(940, 710, apples...))
	missed := slices.DeleteFunc(apples, func(c geom.Circle) bool { return indexOf(fruits, c, 0.15) >= 0 })
	if len(missed) > 6 || len(fruits) > 303 {
		t.Errorf("%d fruit, with %d missed", len(fruits), len(missed))
	}
}

// A round, bright leaf can pass for fruit, so this only guards against getting
// worse: the embedded model takes 7 of some thousands.
func TestFoliageSeldomGivesFruit(t *testing.T) {
	const pictures, most = 6, 10
	d, alarms := newDetector(t, defaults()), 0
	for seed := range uint64(pictures) {
		s := scene(480, 480)
		s.Seed = seed + 1
		alarms += len(detect(t, d, s.Render().Image))
	}
	if t.Logf("%d false alarms in %d pictures", alarms, pictures); alarms > most {
		t.Fail()
	}
}

func TestNoiseAndFlatColoursGiveNothing(t *testing.T) {
	d, random := newDetector(t, defaults()), rand.New(rand.NewPCG(1, 0))
	for _, colour := range [][3]float64{{0, 0, 0}, {255, 255, 255}, {128, 128, 128}, {90, 190, 170}, {40, 40, 200}} {
		for _, noise := range []float64{0, 1, 10, 100} {
			picture := frame.NewImage(200, 200)
			for i := range picture.Pix {
				picture.Pix[i] = byte(max(0, min(colour[i%3]+noise*random.NormFloat64(), 255)))
			}
			if fruits := detect(t, d, picture); len(fruits) > 0 {
				t.Errorf("colour %v with noise %g gave %+v", colour, noise, fruits)
			}
		}
	}
}

func TestAnySizeUnderAnySettings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 60 {
		all := settings.Default()
		for _, d := range settings.Declarations() { // Each number may go to an end of its range.
			ends := map[reflect.Kind][]any{reflect.Int: {int(d.Low), min(int(d.High), 200)}, reflect.Float64: {d.Low, d.High}}
			if values := ends[reflect.TypeOf(d.Default).Kind()]; values != nil && random.IntN(4) == 0 {
				if changed := all; changed.Set(d.Name, values[random.IntN(2)]) == nil && changed.Check() == nil {
					all = changed
				}
			}
		}
		d := newDetector(t, all.Detect)
		for _, size := range [][2]int{{1, 1}, {2, 3}, {1, 300}, {300, 2}, {16, 17}, {45, 33}} {
			picture := frame.NewImage(size[0], size[1])
			for i := range picture.Pix {
				picture.Pix[i] = byte(random.Uint32())
			}
			for _, f := range detect(t, d, picture) {
				if sum := f.X + f.Y + f.XStddev + f.YStddev + f.RadiusStddev + f.Score + f.VisibleFraction; !(math.Abs(sum) < 1e6 && f.Radius >= all.MinRadius) {
					t.Fatalf("%v under %+v gave %+v", size, all.Detect, f)
				}
			}
		}
	}
	if _, err := newDetector(t, defaults()).Detect(frame.Image{}, nil); err == nil {
		t.Error("an empty picture gave no error")
	}
}

func TestTheSamePixelsGiveTheSameFruit(t *testing.T) {
	picture, d := photo(200, 160, circle(90, 70, 30)), newDetector(t, defaults())
	want := detect(t, d, picture)
	detect(t, d, photo(333, 222, circle(200, 100, 60)))
	padded := frame.NewImage(203, 160)
	padded.Width = 200
	for y := range 160 {
		copy(padded.Row(y), picture.Row(y))
	}
	var stages []string
	got, err := d.Detect(padded, func(name string, picture gocv.Mat) {
		if !picture.Empty() {
			stages = append(stages, name)
		}
	})
	if err != nil || len(want) != 1 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v; error %v", got, want, err)
	}
	if !slices.Equal(stages, []string{"colour", "threshold", "morphology", "blobs", "hough", "described", "verified"}) {
		t.Errorf("the stages shown were %q", stages)
	}
}

func TestThePapersSettingsFindFruitInAPlainCloseUp(t *testing.T) {
	apples := []geom.Circle{circle(100, 120, 20), circle(300, 170, 25)}
	s := scene(429, 285, apples...)
	s.Backdrop.LeafLength, s.Backdrop.Colour = 0, render.Colour{R: 0.2, G: 0.28, B: 0.22}
	// Its mask loses a fruit's shaded side, so its circles are rough.
	wantExactly(t, detect(t, newDetector(t, paper(t)), s.Render().Image), 0.3, apples...)
}

func BenchmarkDetect(b *testing.B) {
	picture := render.Orchard{Width: 640, Height: 640, MinRadius: 15, MaxRadius: 25, Kind: render.KindYoung, Leaves: 1}.Scene(1).Render().Image
	d := newDetector(b, defaults())
	b.ReportAllocs()
	for b.Loop() {
		detect(b, d, picture)
	}
}
