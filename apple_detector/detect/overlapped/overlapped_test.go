package overlapped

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
	"orchard/apple_detector/render"
	"orchard/apple_detector/settings"
)

func detect(t testing.TB, s settings.Detect, picture frame.Image) []fruit.Fruit {
	t.Helper()
	fruits, err := New(s).Detect(picture, nil)
	if err != nil {
		t.Fatal(err)
	}
	return fruits
}

func defaults() settings.Detect { return settings.Default().Detect }

// miss returns the greater of the centre's and the radius's error, as a share of the radius.
func miss(got, want geom.Circle) float64 {
	return max(want.Distance(got.X, got.Y), math.Abs(got.Radius-want.Radius)) / want.Radius
}

func match(fruits []fruit.Fruit, want geom.Circle, tolerance float64) int {
	return slices.IndexFunc(fruits, func(f fruit.Fruit) bool { return miss(f.Circle, want) <= tolerance })
}

// expect fails unless the fruit are exactly the wanted circles.
func expect(t *testing.T, fruits []fruit.Fruit, tolerance float64, want ...geom.Circle) {
	t.Helper()
	if len(fruits) != len(want) {
		t.Errorf("%d fruit, want %d", len(fruits), len(want))
	}
	for _, c := range want {
		if match(fruits, c, tolerance) < 0 {
			t.Errorf("no fruit at %v", c)
		}
	}
}

// orchard renders red fruit before foliage, the first in front.
func orchard(width, height int, circles ...geom.Circle) frame.Image {
	scene := render.Scene{Width: width, Height: height, Backdrop: render.Backdrop{LeafLength: 40}, Noise: 2}
	for i, c := range circles {
		scene.Things = append(scene.Things, render.Fruit{Circle: c, Depth: 1 + float64(i)/1000, Seed: uint64(i)})
	}
	return scene.Render().Image
}

type bgr = [3]float64

func paint(width, height int, colour func(x, y float64) bgr) frame.Image {
	picture := frame.NewImage(width, height)
	for i := range width * height {
		for channel, v := range colour(float64(i%width), float64(i/width)) {
			picture.Pix[3*i+channel] = byte(max(0, min(255, v)))
		}
	}
	return picture
}

// checkPairs holds the detector to its targets on pairs, of which the first is in front.
func checkPairs(t *testing.T, count int, pair func(seed uint64) (picture frame.Image, front, back geom.Circle)) {
	t.Helper()
	var centres, radii []float64
	right, extra, covered := 0, 0, 0
	for seed := range uint64(count) {
		picture, front, back := pair(seed)
		fruits := detect(t, defaults(), picture)
		extra += max(0, len(fruits)-2)
		i, j := match(fruits, front, 0.25), match(fruits, back, 0.25)
		if j < 0 {
			centres, radii = append(centres, 1), append(radii, 1)
			continue
		}
		f := fruits[j]
		centres, radii = append(centres, back.Distance(f.X, f.Y)/back.Radius), append(radii, math.Abs(f.Radius/back.Radius-1))
		if i >= 0 && slices.Contains(f.HiddenBy, uint32(i)) {
			right++
		}
		if math.Abs(f.X-back.X) < 3*f.XStddev && math.Abs(f.Y-back.Y) < 3*f.YStddev && math.Abs(f.Radius-back.Radius) < 3*f.RadiusStddev {
			covered++
		}
	}
	slices.Sort(centres)
	slices.Sort(radii)
	centre, radius := centres[count/2], radii[count/2]
	t.Logf("of %d pairs: %d in the right order, %d within three deviations, %d extra fruit; median errors %.3f (centre), %.3f (radius)", count, right, covered, extra, centre, radius)
	if 10*right < 9*count || 10*covered < 8*count || 10*extra > count || centre > 0.05 || radius > 0.05 {
		t.Fail()
	}
}

func TestRenderedPairs(t *testing.T) {
	checkPairs(t, 40, func(seed uint64) (frame.Image, geom.Circle, geom.Circle) {
		p := render.Orchard{Width: 400, Height: 400, MinRadius: 30, MaxRadius: 100, Kind: render.KindRed, Layout: render.LayoutPair}.Scene(seed).Render()
		return p.Image, p.Fruit[0].Circle, p.Fruit[1].Circle
	})
}

// Pairs that share nothing with the renderer: no anti-aliasing, shadows or texture.
func TestPlainlyDrawnPairs(t *testing.T) {
	for name, shade := range map[string]func(u, v float64) float64{
		"flat":       func(_, _ float64) float64 { return 1 },
		"dark rim":   func(u, v float64) float64 { return 1 - 0.4*(u*u+v*v) },
		"side light": func(u, v float64) float64 { return 0.4 + 0.6*max(0, 0.8*math.Sqrt(1-u*u-v*v)-0.4*u-0.45*v) },
	} {
		t.Run(name, func(t *testing.T) {
			checkPairs(t, 20, func(seed uint64) (frame.Image, geom.Circle, geom.Circle) {
				random := rand.New(rand.NewPCG(seed, 1))
				front := geom.Circle{X: 260, Y: 260, Radius: 35 + 50*random.Float64()}
				sin, cos := math.Sincos(7 * random.Float64())
				apart := front.Radius * (1 + 0.5*random.Float64())
				back := geom.Circle{X: 260 + apart*cos, Y: 260 + apart*sin, Radius: front.Radius * (0.85 + 0.3*random.Float64())}
				reds := []float64{215, 190}
				if name != "flat" {
					reds[1] = 215
				}
				return paint(520, 520, func(x, y float64) bgr {
					noise := 3 * random.NormFloat64()
					for i, c := range []geom.Circle{front, back} {
						if c.Distance(x, y) < c.Radius {
							k := shade((x-c.X)/c.Radius, (y-c.Y)/c.Radius)
							return bgr{35*k + noise, 40*k + noise, reds[i]*k + noise}
						}
					}
					return bgr{45 + noise, 110 + noise, 55 + noise}
				}), front, back
			})
		})
	}
}

func TestNothingInEmptyScenes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pictures := map[string]frame.Image{
		"foliage": orchard(320, 240),
		"noise": paint(320, 240, func(_, _ float64) bgr {
			return bgr{256 * random.Float64(), 256 * random.Float64(), 256 * random.Float64()}
		}),
		"red noise": paint(320, 240, func(_, _ float64) bgr { return bgr{40, 40, 180 + 30*random.NormFloat64()} }),
		"red tag": paint(320, 240, func(x, y float64) bgr {
			if math.Abs(x-150) < 40 && math.Abs(y-120) < 40 {
				return bgr{30, 30, 220}
			}
			return bgr{40, 120, 50}
		}),
	}
	for name, colour := range map[string]bgr{"black": {}, "white": {255, 255, 255}, "red": {30, 30, 220}, "green": {40, 120, 50}} {
		pictures[name] = paint(320, 240, func(_, _ float64) bgr { return colour })
	}
	for name, colour := range map[string]bgr{"blue ball": {255, 0, 0}, "violet ball": {200, 30, 120}} {
		pictures[name] = paint(320, 240, func(x, y float64) bgr {
			if math.Hypot(x-150, y-120) < 40 {
				return colour
			}
			return bgr{40, 120, 50}
		})
	}
	for name, picture := range pictures {
		if fruits := detect(t, defaults(), picture); len(fruits) > 0 {
			t.Errorf("%s: %d fruit, the first at %v", name, len(fruits), fruits[0].Circle)
		}
	}
}

func TestMirroringMirrorsTheFruit(t *testing.T) {
	circles := []geom.Circle{{X: 100.5, Y: 120.5, Radius: 24}, {X: 220, Y: 100, Radius: 50}, {X: 220, Y: 150, Radius: 50}}
	picture := orchard(320, 240, circles...)
	fruits := detect(t, defaults(), picture)
	expect(t, fruits, 0.03, circles...)
	for i, f := range fruits {
		circles[i] = geom.Circle{X: 319 - f.X, Y: f.Y, Radius: f.Radius}
	}
	expect(t, detect(t, defaults(), paint(320, 240, func(x, y float64) bgr {
		p := picture.Row(int(y))[3*(319-int(x)):]
		return bgr{float64(p[0]), float64(p[1]), float64(p[2])}
	})), 0.02, circles...)
}

func TestAHighlightIsNoFruit(t *testing.T) {
	apple, highlight := geom.Circle{X: 150, Y: 120, Radius: 80}, geom.Circle{X: 125, Y: 95, Radius: 26}
	expect(t, detect(t, defaults(), paint(320, 240, func(x, y float64) bgr {
		switch {
		case highlight.Distance(x, y) < highlight.Radius:
			return bgr{255, 255, 255}
		case apple.Distance(x, y) < apple.Radius:
			return bgr{30, 30, 200}
		}
		return bgr{40, 120, 50}
	})), 0.02, apple)
}

func grid(columns, rows int, spacing, radius float64) (circles []geom.Circle) {
	for i := range columns * rows {
		circles = append(circles, geom.Circle{X: spacing * float64(1+i%columns), Y: spacing * float64(1+i/columns), Radius: radius})
	}
	return circles
}

func TestThreeHundredSmallFruit(t *testing.T) {
	circles := grid(20, 15, 36, 12)
	expect(t, detect(t, defaults(), orchard(760, 580, circles...)), 0.1, circles...)
}

// Fruit in the middle of a heap have no outline, only shared edges, and some are missed.
func TestAHeapIsNotOneFruit(t *testing.T) {
	circles := grid(7, 6, 54, 30)
	fruits := detect(t, defaults(), orchard(432, 378, circles...))
	found := len(slices.DeleteFunc(circles, func(c geom.Circle) bool { return match(fruits, c, 0.25) < 0 }))
	if found < 34 || len(fruits) > found+1 {
		t.Errorf("%d of 42 found among %d circles", found, len(fruits))
	}
}

func TestEverySizeInOneFrameAndTheLimits(t *testing.T) {
	small, middle, large := geom.Circle{X: 1700, Y: 200, Radius: 14}, geom.Circle{X: 1300, Y: 1060, Radius: 70}, geom.Circle{X: 500, Y: 500, Radius: 300}
	picture, s := orchard(1920, 1080, small, middle, large), defaults()
	fruits := detect(t, s, picture)
	expect(t, fruits, 0.04, small, middle, large)
	for _, f := range fruits {
		if cut := f.Y > 1000; f.CutByFrame != cut || (f.VisibleFraction < 0.75) != cut {
			t.Errorf("%v: cut %t, %.2f visible", f.Circle, f.CutByFrame, f.VisibleFraction)
		}
	}
	s.MinRadius, s.MaxRadius = 20, 100
	expect(t, detect(t, s, picture), 0.04, middle)
}

func TestEarlierFramesLeaveNoTrace(t *testing.T) {
	o := render.Orchard{Width: 320, Height: 240, MinRadius: 20, MaxRadius: 40, Leaves: 1}
	d := New(defaults())
	for seed := range uint64(5) {
		o.Width += 7
		picture := o.Scene(seed).Render().Image
		if got, _ := d.Detect(picture, nil); !reflect.DeepEqual(got, detect(t, defaults(), picture)) {
			t.Errorf("scene %d: a used detector differs from a new one", seed)
		}
	}
}

// OpenCV ends the process on an argument that it dislikes.
func TestAnyLegalSettingsOnAnySize(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	fields := reflect.TypeFor[settings.Overlapped]()
	for range 100 {
		s := settings.Default()
		s.MinRadius = 4
		for range 4 {
			d, _ := settings.Lookup("overlapped." + fields.Field(random.IntN(fields.NumField())).Tag.Get("name"))
			tried := s
			if tried.Set(d.Name, []float64{d.Low, min(d.High, 300)}[random.IntN(2)]) == nil && tried.Check() == nil {
				s = tried
			}
		}
		sides := []int{1, 2, 5, 33, 90}
		picture := orchard(sides[random.IntN(5)], sides[random.IntN(5)], geom.Circle{X: 20, Y: 20, Radius: 30})
		fruits, err := New(s.Detect).Detect(picture, func(string, gocv.Mat) {})
		if err != nil || slices.ContainsFunc(fruits, func(f fruit.Fruit) bool { return math.IsNaN(f.X + f.Y + f.Radius + f.Score + f.RadiusStddev) }) {
			t.Errorf("%+v: %v, %v", s.Overlapped, fruits, err)
		}
	}
}

func TestEachStageIsShown(t *testing.T) {
	var names []string
	_, err := New(defaults()).Detect(orchard(100, 80, geom.Circle{X: 50, Y: 40, Radius: 25}), func(name string, picture gocv.Mat) {
		if picture.Cols() == 100 && picture.Rows() == 80 && picture.Sum().Val1 > 0 {
			names = append(names, name)
		}
	})
	if want := []string{"colour", "regions", "edges", "thinned", "arcs"}; err != nil || !slices.Equal(names, want) {
		t.Errorf("shown %v, want %v (%v)", names, want, err)
	}
}

func BenchmarkDetect(b *testing.B) {
	picture := render.Orchard{Width: 640, Height: 640, MinRadius: 22, MaxRadius: 32, Leaves: 1}.Scene(1).Render().Image
	d := New(defaults())
	for b.Loop() {
		if _, err := d.Detect(picture, nil); err != nil {
			b.Fatal(err)
		}
	}
}
