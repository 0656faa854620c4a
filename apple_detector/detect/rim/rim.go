// Package rim measures a fruit's circle on the picture itself, starting from a
// guess: sub-pixel edges, given to the right fruit by a mask, and the robust fit.
package rim

import (
	"math"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/vision/circlefit"
	"orchard/apple_detector/vision/pyramid"
)

// Guess is what is believed of a fruit before it is measured, in input pixels.
type Guess struct {
	geom.Circle
	Stddev float64 // Of X, Y and Radius alike.
	Mask   Mask
}

// Measurer reuses its buffers, so it is not safe for concurrent use. The zero value is ready.
type Measurer struct {
	edges  []edge
	points []circlefit.Point
	fitter circlefit.Fitter
}

// Measure returns the fruit's circle, its uncertainty and its contour. The less
// of the rim is seen, the nearer the circle stays to the guess, and to its uncertainty.
func (m *Measurer) Measure(picture *pyramid.Pyramid, guess *Guess, rounds int) fruit.Fruit {
	m.edges = findEdges(m.edges[:0], picture.Showing(guess.Circle, T("level", 32)), guess)
	prior := guess.Stddev * T("prior", 1)
	variance := prior * prior
	fit := circlefit.Fit{Circle: guess.Circle, Covariance: [3][3]float64{{variance}, {0, variance}, {0, 0, variance}}}
	tolerance := max(T("tol0", 0.06)*guess.Radius, T("tolk", 1.5)*guess.Stddev)
	for range rounds {
		m.weigh(fit.Circle, tolerance)
		m.fitter.Iterations, m.fitter.MinClip, m.fitter.MaxClip = 1, T("clip", 3)*tolerance, T("clip", 3)*tolerance
		next, ok := m.fitter.Fit(m.points, fit.Circle)
		if !ok || next.Inliers < 6 {
			break
		}
		support := 1e-9
		for _, p := range m.points {
			support += p.Weight
		}
		floor := T("floor", 0.003) * guess.Radius
		fit = next.WithPrior(guess.Circle, prior, T("inflate", 2)*float64(next.Inliers)/support*math.Pow(rays/support, T("pow", 1))*(1+floor*floor/(next.Residual*next.Residual+1e-12)))
		tolerance = min(tolerance, max(T("shrink", 1.75)*next.Residual, T("tolmin", 0.01)*guess.Radius, T("tolpx", 0.25)))
	}
	doubt := T("doubt", 0.2) * (guess.Distance(fit.X, fit.Y) + math.Abs(fit.Radius-guess.Radius))
	px := T("px", 0.05)
	stddev := func(i int) float64 { return math.Sqrt(fit.Covariance[i][i] + doubt*doubt + px*px) }
	return fruit.Fruit{
		Circle: fit.Circle, XStddev: stddev(0), YStddev: stddev(1), RadiusStddev: stddev(2),
		Contour: m.contour(fit.Circle, 2*tolerance),
	}
}

// weigh turns edges into points. A ray crosses the rim once, so its edges share one
// vote, by their weights and by how near the circle they lie. No edge is ever chosen
// outright, so the circle does not jump when the picture changes a little.
func (m *Measurer) weigh(c geom.Circle, tolerance float64) {
	var totals [rays]float64
	m.points = m.points[:0]
	for _, e := range m.edges {
		claim := e.claim(c, tolerance)
		totals[e.ray] += claim
		m.points = append(m.points, circlefit.Point{X: e.x, Y: e.y, Weight: claim})
	}
	none := T("none", 0.1)
	for i, e := range m.edges {
		m.points[i].Weight /= totals[e.ray] + none
	}
}

func (e edge) claim(c geom.Circle, tolerance float64) float64 {
	off := (c.Distance(e.x, e.y) - c.Radius) / tolerance
	return e.weight / (1 + off*off)
}

// contour returns the best edge of each ray that has a clear one near the circle.
func (m *Measurer) contour(c geom.Circle, tolerance float64) []geom.Pixel {
	contour := make([]geom.Pixel, 0, rays)
	lastRay, best, clear := -1, 0.0, T("clear", 0.06)
	for _, e := range m.edges {
		claim, at := e.claim(c, tolerance), geom.Pixel{X: float32(e.x), Y: float32(e.y)}
		switch {
		case claim < clear || math.Abs(c.Distance(e.x, e.y)-c.Radius) > tolerance:
		case e.ray != lastRay:
			contour, lastRay, best = append(contour, at), e.ray, claim
		case claim > best:
			contour[len(contour)-1], best = at, claim
		}
	}
	return contour
}
