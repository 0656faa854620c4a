package circlefit

import (
	"math"
	"math/rand/v2"
	"testing"

	"orchard/apple_detector/geom"
)

var truth = geom.Circle{X: 3000.25, Y: -40.5, Radius: 50}

func arc(random *rand.Rand, n int, degrees, noise float64) []Point {
	points := make([]Point, n)
	for i := range points {
		sin, cos := math.Sincos(1 + degrees*math.Pi/180*float64(i)/float64(n))
		r := truth.Radius + noise*random.NormFloat64()
		points[i] = Point{truth.X + r*cos, truth.Y + r*sin, 1}
	}
	return points
}

func miss(c geom.Circle) float64 {
	return max(truth.Distance(c.X, c.Y), math.Abs(c.Radius-truth.Radius))
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func TestExactPointsGiveTheExactCircle(t *testing.T) {
	for _, points := range [][]Point{arc(seeded(), 3, 200, 0), arc(seeded(), 30, 20, 0), arc(seeded(), 100, 360, 0)} {
		algebraic, ok := Algebraic(points)
		fit, fitted := new(Fitter).Fit(points, geom.Circle{})
		if !ok || !fitted || miss(algebraic) > 1e-6 || miss(fit.Circle) > 1e-6 {
			t.Errorf("%d points: got %v (%t) and %v (%t)", len(points), algebraic, ok, fit.Circle, fitted)
		}
	}
}

// Gander, Golub and Strebel, "Least-squares fitting of circles and ellipses", BIT 34, 1994.
func TestPublishedGeometricFit(t *testing.T) {
	points := []Point{{1, 7, 1}, {2, 6, 1}, {5, 8, 1}, {7, 7, 1}, {9, 5, 1}, {3, 7, 1}}
	fit, _ := (&Fitter{MinClip: 1e6}).Fit(points, geom.Circle{})
	if fit.Distance(4.7398, 2.9835) > 2e-3 || math.Abs(fit.Radius-4.7142) > 2e-3 {
		t.Errorf("got %v", fit.Circle)
	}
}

func TestOutliersHaveNoSay(t *testing.T) {
	points := arc(seeded(), 100, 220, 0.2)
	for i := 30; i < 60; i++ { // a leaf's edge
		points[i].X, points[i].Y = truth.X+float64(i-45), truth.Y+30
	}
	fit, ok := (&Fitter{MaxClip: 8}).Fit(points, geom.Circle{X: truth.X + 2, Y: truth.Y - 2, Radius: 47})
	if !ok || miss(fit.Circle) > 0.2 || fit.Inliers != 70 {
		t.Errorf("got %v with %d inliers", fit.Circle, fit.Inliers)
	}
	for i := 30; i < 60; i++ {
		points[i].Weight = 0
	}
	if c, _ := Algebraic(points); miss(c) > 0.2 {
		t.Errorf("points of no weight moved the algebraic fit to %v", c)
	}
}

func TestCovarianceMatchesTheScatter(t *testing.T) {
	random := seeded()
	for _, degrees := range []float64{90, 360} {
		var actual, stated [3]float64
		for range 500 {
			fit, _ := new(Fitter).Fit(arc(random, 60, degrees, 0.5), geom.Circle{})
			for i, e := range []float64{fit.X - truth.X, fit.Y - truth.Y, fit.Radius - truth.Radius} {
				actual[i], stated[i] = actual[i]+e*e, stated[i]+fit.Covariance[i][i]
			}
		}
		for i := range actual {
			if ratio := math.Sqrt(actual[i] / stated[i]); ratio < 0.85 || ratio > 1.15 {
				t.Errorf("%g° of arc, parameter %d: the error is %.2f times the stated one", degrees, i, ratio)
			}
		}
	}
}

func TestDegeneratePointsFail(t *testing.T) {
	for _, points := range [][]Point{
		nil, {{1, 1, 1}}, {{1, 1, 1}, {2, 5, 1}}, {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}},
		{{0, 0, 1}, {1, 1, 1}, {2, 2, 1}, {3, 3, 1}}, {{0, 0, 1}, {1, 5, 1}, {math.NaN(), 2, 1}},
	} {
		if fit, ok := new(Fitter).Fit(points, geom.Circle{}); ok {
			t.Errorf("%v gave %v", points, fit.Circle)
		}
	}
}

func TestFitDoesNotAllocate(t *testing.T) {
	var fitter Fitter
	points := arc(seeded(), 96, 270, 0.3)
	if n := testing.AllocsPerRun(10, func() { fitter.Fit(points, geom.Circle{}) }); n != 0 {
		t.Errorf("%g allocations", n)
	}
}
