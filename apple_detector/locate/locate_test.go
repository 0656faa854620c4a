package locate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/locate/locatetest"
	"orchard/apple_detector/settings"
)

func wantSphere(t *testing.T, f fruit.Fruit, want geom.Sphere, tolerance float64) {
	t.Helper()
	if f.Position == nil {
		t.Fatalf("no position (%s), want %v", f.PositionStatus, want)
	}
	if near := f.Position.Sub(want.Centre).Norm() < tolerance && math.Abs(f.Diameter-2*want.Radius) < tolerance; !near {
		t.Errorf("got %v, want %v", f.Sphere(), want)
	}
}

func TestCentreIsExactOffTheAxisAndThroughLenses(t *testing.T) {
	for name, lens := range map[string]camera.Calibration{
		"pinhole": {},
		"barrel":  {Lens: camera.Rational, D: [8]float64{-0.28, 0.07, 0.001, -0.002}},
		"fisheye": {Lens: camera.Equidistant, D: [8]float64{-0.01, 0.04}},
	} {
		t.Run(name, func(t *testing.T) {
			c := locatetest.Camera()
			c.Lens, c.D = lens.Lens, lens.D
			for _, apple := range []geom.Sphere{locatetest.Apple(0, 0, 1), locatetest.Apple(0.17, -0.11, 0.4), locatetest.Apple(-0.7, 0.5, 1.5)} {
				for _, rimSeen := range []int{48, 24} {
					fruits := locatetest.Circles(c, apple)
					fruits[0].Contour = fruits[0].Contour[:rimSeen]
					new(Locator).Locate(fruits, locatetest.View(c, 2, nil, apple), settings.Default().Locate)
					wantSphere(t, fruits[0], apple, 0.0003)
				}
			}
		})
	}
}

// The apple is 24 pixels in radius, and its nearest point is at 0.96 m.
func TestFaultyDepthGivesTheCentreOrNothing(t *testing.T) {
	c, apple := locatetest.Camera(), locatetest.Apple(0, 0, 1)
	c.Width, c.Height, c.Cx, c.Cy = 80, 80, 39.5, 39.5
	fromCentre := func(x, y int) float64 { return math.Hypot(float64(x)-c.Cx, float64(y)-c.Cy) }
	where := func(in func(x, y int) bool, depth float64) locatetest.Edit {
		return func(x, y int, z float64) float64 {
			if in(x, y) {
				return depth
			}
			return z
		}
	}
	everywhere := func(int, int) bool { return true }
	leftThreeFifths := func(x, _ int) bool { return x < 44 }
	middleThreeFifths := func(x, y int) bool { return fromCentre(x, y) < 18.6 }
	alone := func(leaf func(x, y int) bool) locatetest.Edit {
		return func(x, y int, _ float64) float64 { return where(leaf, 0.86)(x, y, 0) }
	}
	for _, test := range []struct {
		name string
		edit locatetest.Edit
		want fruit.PositionStatus
	}{
		{"a hole at the centre", where(func(x, y int) bool { return fromCentre(x, y) < 14 }, 0), fruit.Measured},
		{"a leaf over the side", where(leftThreeFifths, 0.86), fruit.Measured},
		{"a leaf over the middle", where(middleThreeFifths, 0.86), fruit.Measured},
		{"background bleeding in", where(func(x, y int) bool { return fromCentre(x, y) > 17 }, 1.5), fruit.Measured},
		{"zeros", where(everywhere, 0), fruit.NoDepthOnFruit},
		{"NaN", where(everywhere, math.NaN()), fruit.NoDepthOnFruit},
		{"infinity", where(everywhere, math.Inf(1)), fruit.NoDepthOnFruit},
		{"only background", where(everywhere, 1.5), fruit.NoDepthOnFruit},
		{"only a leaf over the side", alone(leftThreeFifths), fruit.NoDepthOnFruit},
		{"only a slanting leaf", func(x, _ int, _ float64) float64 { return 0.86 + 0.001*float64(x-40) }, fruit.NoDepthOnFruit},
		{"only a leaf over the middle", alone(middleThreeFifths), fruit.NoDepthOnFruit},
		{"millimetres for metres", func(_, _ int, z float64) float64 { return 1000 * z }, fruit.Implausible},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := rand.New(rand.NewPCG(1, 1))
			for _, noise := range slices.Repeat([]float64{0, 0.001, 0.002, 0.005}, 10) {
				noisy := func(x, y int, z float64) float64 { return test.edit(x, y, z) * (1 + noise*r.NormFloat64()) }
				fruits := locatetest.Circles(c, apple)
				new(Locator).Locate(fruits, locatetest.View(c, 1.5, noisy, apple), settings.Default().Locate)
				if f := fruits[0]; f.PositionStatus != test.want || (f.Position != nil) != (test.want == fruit.Measured) {
					t.Errorf("noise %g: got %s at %v, want %s", noise, f.PositionStatus, f.Position, test.want)
				} else if test.want == fruit.Measured {
					wantSphere(t, f, apple, 0.001+noise)
				}
			}
		})
	}
}

// Depth alone cannot part these two, but the missing rim shows where the leaf is.
func TestALeafThatLiesOnTheFruitIsLeftOut(t *testing.T) {
	c, apple, r := locatetest.Camera(), locatetest.Apple(0, 0, 1), rand.New(rand.NewPCG(3, 3))
	view := locatetest.View(c, 1.5, func(_, y int, z float64) float64 {
		if y < 240 {
			z = 0.955
		}
		return z * (1 + 0.005*r.NormFloat64())
	}, apple)
	fruits := locatetest.Circles(c, apple)
	fruits[0].Contour = fruits[0].Contour[:24]
	new(Locator).Locate(fruits, view, settings.Default().Locate)
	wantSphere(t, fruits[0], apple, 0.002)
}

func TestALeafsEdgeInTheContourDoesNotShrinkTheFruit(t *testing.T) {
	c, apple := locatetest.Camera(), locatetest.Apple(0, 0, 0.5)
	const edge = 210 // The leaf covers the rows above, which is a fifth of the fruit's height.
	view := locatetest.View(c, 1.5, func(_, y int, z float64) float64 {
		if y < edge {
			return 0.43
		}
		return z
	}, apple)
	fruits := locatetest.Circles(c, apple)
	f := &fruits[0]
	for i := range f.Contour {
		f.Contour[i].Y = max(f.Contour[i].Y, edge)
	}
	f.Y, f.Radius = f.Y+6, f.Radius-4
	new(Locator).Locate(fruits, view, settings.Default().Locate)
	wantSphere(t, *f, apple, 0.0003)
}

// Neither leaf stands out from the fruit by enough to be told from it.
func TestWhatLiesCloseOnAFruitWidensItsCovariance(t *testing.T) {
	c, apple := locatetest.Camera(), locatetest.Apple(0, 0, 0.5)
	locate := func(fruits []fruit.Fruit, edit locatetest.Edit) (off, stddev geom.Vec4) {
		new(Locator).Locate(fruits, locatetest.View(c, 1.5, edit, apple), settings.Default().Locate)
		for i, row := range fruits[0].Uncertainty() {
			stddev[i] = math.Sqrt(row[i])
		}
		return fruits[0].Sphere().Vec4().Plus(-1, apple.Vec4()), stddev
	}
	t.Run("a wreath of leaves that leaves a nearly round window", func(t *testing.T) {
		fruits := locatetest.Circles(c, apple)
		f := &fruits[0]
		f.Radius *= 0.88
		for i, o := range geom.Ring(len(f.Contour)) {
			ragged := f.Radius * (1 + 0.05*math.Sin(float64(i)))
			f.Contour[i] = geom.Pixel{X: float32(f.X + ragged*o.X), Y: float32(f.Y + ragged*o.Y)}
		}
		off, stddev := locate(fruits, func(x, y int, z float64) float64 {
			if f.Distance(float64(x), float64(y)) > f.Radius {
				return 0.475
			}
			return z
		})
		if off[3] > -0.008 || -off[3] > 2*stddev[3] {
			t.Errorf("the diameter is off by %g, with a standard deviation of %g", off[3], stddev[3])
		}
	})
	t.Run("a leaf that follows half of the skin", func(t *testing.T) {
		off, stddev := locate(locatetest.Circles(c, apple), func(x, _ int, z float64) float64 {
			if x < 320 && z < 1 {
				return z - 0.006
			}
			return z
		})
		if off[2] > -0.002 || -off[2] > 2*stddev[2] {
			t.Errorf("the range is off by %g, with a standard deviation of %g", off[2], stddev[2])
		}
	})
}

func TestAShortRaggedArcLeavesTheDetectorsCircleInDoubt(t *testing.T) {
	c, apple := locatetest.Camera(), locatetest.Apple(0, 0, 0.5)
	fruits := locatetest.Circles(c, apple)
	f := &fruits[0]
	f.Contour = f.Contour[:15]
	for i := range f.Contour {
		f.Contour[i].Y += float32(4 * (i%3 - 1))
	}
	new(Locator).Locate(fruits, locatetest.View(c, 1.5, nil, apple), settings.Default().Locate)
	wantSphere(t, *f, apple, 0.005)
	if stddev := math.Sqrt(f.Uncertainty()[3][3]); stddev < 0.005 || stddev > 0.022 {
		t.Errorf("the diameter's standard deviation is %g", stddev)
	}
}

func TestALumpyFruitIsLessCertain(t *testing.T) {
	c, apple := locatetest.Camera(), locatetest.Apple(0, 0, 0.5)
	fruits := locatetest.Circles(c, apple, apple)
	for i, p := range fruits[1].Contour {
		fruits[1].Contour[i].Y = 239.5 + 0.92*(p.Y-239.5)
	}
	new(Locator).Locate(fruits, locatetest.View(c, 1.5, nil, apple), settings.Default().Locate)
	if round, oblate := math.Sqrt(fruits[0].Uncertainty()[3][3]), math.Sqrt(fruits[1].Uncertainty()[3][3]); round > 0.0005 || oblate < 0.002 {
		t.Errorf("the diameters' standard deviations are %g and %g", round, oblate)
	}
}

func TestAFruitBehindAnotherDoesNotTakeItsDepth(t *testing.T) {
	c, front, back := locatetest.Camera(), locatetest.Apple(0, 0, 0.8), locatetest.Apple(0.025, 0, 0.88)
	fruits := locatetest.Circles(c, front, back)
	fruits[1].HiddenBy = []uint32{0}
	new(Locator).Locate(fruits, locatetest.View(c, 1.5, nil, front, back), settings.Default().Locate)
	wantSphere(t, fruits[0], front, 0.001)
	wantSphere(t, fruits[1], back, 0.001)
}

func TestOneCircleAboutTwoFruitIsUncertain(t *testing.T) {
	c, front, back := locatetest.Camera(), locatetest.Apple(0.02, 0, 0.8), locatetest.Apple(-0.02, 0, 0.89)
	fruits := locatetest.Circles(c, geom.Sphere{Centre: geom.Vec{Z: 0.8}, Radius: 0.045})
	new(Locator).Locate(fruits, locatetest.View(c, 1.5, nil, front, back), settings.Default().Locate)
	if f := fruits[0]; f.Position != nil && math.Abs(f.Position.Z-0.8) > 0.015+2.5*math.Sqrt(f.Uncertainty()[2][2]) {
		t.Errorf("got %v with covariance %v", f.Position, f.Covariance)
	}
}

func TestStatedDiameterIsFlaggedAndUncertain(t *testing.T) {
	c, apple, s := locatetest.Camera(), locatetest.Apple(0.2, 0.1, 1), settings.Default().Locate
	s.StatedDiameter = 0.08
	fruits := locatetest.Circles(c, apple)
	new(Locator).Locate(fruits, &camera.View{Calibration: c}, s)
	wantSphere(t, fruits[0], apple, 0.001)
	if f := fruits[0]; f.PositionStatus != fruit.StatedDiameter || math.Sqrt(f.Uncertainty()[2][2]) < 0.09 {
		t.Errorf("got %s with covariance %v", f.PositionStatus, f.Covariance)
	}
}

func TestAnyCircleAndDepthGiveFiniteAnswers(t *testing.T) {
	r, c, s := rand.New(rand.NewPCG(2, 2)), locatetest.Camera(), settings.Default().Locate
	s.StatedDiameter = 0.08
	c.Lens, c.D = camera.Rational, [8]float64{-0.5}
	view := locatetest.View(c, 1, func(_, _ int, z float64) float64 { return z + 0.02*r.NormFloat64() })
	var l Locator
	for range 3000 {
		f := fruit.Fruit{Circle: geom.Circle{X: 900*r.Float64() - 130, Y: 700*r.Float64() - 110, Radius: 4 * math.Pow(500, r.Float64())}}
		for range r.IntN(30) {
			f.Contour = append(f.Contour, geom.Pixel{X: float32(f.X + f.Radius*r.NormFloat64()), Y: float32(f.Y + f.Radius*r.NormFloat64())})
		}
		fruits := []fruit.Fruit{f}
		if l.Locate(fruits, view, s); fruits[0].Position == nil {
			continue
		}
		if _, definite := fruits[0].Uncertainty().Inverse(); !definite || !(fruits[0].Position.Z > 0) {
			t.Fatalf("%v gave %v with covariance %v", f.Circle, fruits[0].Sphere(), fruits[0].Covariance)
		}
	}
}

func TestColourIsOfThePartInView(t *testing.T) {
	c := locatetest.Camera()
	picture := frame.NewImage(c.Width, c.Height)
	for y := range c.Height {
		for x := range c.Width {
			picture.Row(y)[3*x+1+y/240] = 255 // Green above, red below.
		}
	}
	fruits := locatetest.Circles(c, locatetest.Apple(0, 0, 0.5))
	fruits[0].Contour = fruits[0].Contour[:24]
	if Colours(fruits, picture, nil); fruits[0].Colour != (fruit.Colour{R: 1, A: 1}) {
		t.Errorf("got %v, want red", fruits[0].Colour)
	}
}
