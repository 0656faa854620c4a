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

// Measure returns the fruit's circle, its uncertainty and its contour, after so many steps of
// the fit. The less of the rim is seen, the nearer the circle stays to the guess, and to its uncertainty.
func (m *Measurer) Measure(picture *pyramid.Pyramid, guess *Guess, steps int) fruit.Fruit {
	// A fruit of twice this radius or more is measured on a smaller level, where its rim is sharper and no less exact.
	const enoughRadius = 32
	m.edges = findEdges(m.edges[:0], picture.Showing(guess.Circle, enoughRadius), guess)
	fit, tolerance := m.fit(guess, steps)
	// The fit cannot know that it followed the edges of leaves. But it has then often strayed
	// from the guess, and its rim is rougher than a fruit's.
	strayed := guess.Distance(fit.X, fit.Y) + math.Abs(fit.Radius-guess.Radius)
	doubt := math.Hypot(max(0.2*strayed, 0.05), 1.5*max(0, fit.Residual-0.02*fit.Radius))
	stddev := func(i int) float64 { return math.Sqrt(fit.Covariance[i][i] + doubt*doubt) }
	return fruit.Fruit{
		Circle: fit.Circle, XStddev: stddev(0), YStddev: stddev(1), RadiusStddev: stddev(2),
		Contour: m.contour(fit.Circle, 2*tolerance),
	}
}

// fit returns the circle, and how far from it the rim strays. The tolerance narrows
// with the residuals: to almost nothing on a sphere, and to its lumps on a real apple.
func (m *Measurer) fit(guess *Guess, steps int) (fit circlefit.Fit, tolerance float64) {
	const fewestEdges = 6
	variance := guess.Stddev * guess.Stddev
	fit = circlefit.Fit{Circle: guess.Circle, Covariance: [3][3]float64{{variance}, {0, variance}, {0, 0, variance}}}
	tolerance = max(0.06*guess.Radius, 1.5*guess.Stddev)
	for range steps {
		votes := m.weigh(fit.Circle, tolerance)
		m.fitter.Iterations, m.fitter.MinClip, m.fitter.MaxClip = 1, 3*tolerance, 3*tolerance
		next, ok := m.fitter.Fit(m.points, fit.Circle)
		if !ok || next.Inliers < fewestEdges || next.Residual == 0 {
			break
		}
		// The covariance counts every edge as an independent witness. But only votes count,
		// neighbours err together, a few votes may be chance, and no rim is perfectly sharp.
		inflation := float64(next.Inliers) / votes * 2 * (rays / votes) / outweighs(next.Residual, 0.003*guess.Radius)
		fit = next.WithPrior(guess.Circle, guess.Stddev, inflation)
		tolerance = min(tolerance, max(1.75*next.Residual, 0.01*guess.Radius, 0.25))
	}
	return fit, tolerance
}

// weigh turns edges into points, and returns their total weight. A ray crosses the rim once, so
// its edges share one vote, by their weights and by how near the circle they lie. No edge is ever
// chosen outright, so the circle does not jump when the picture changes a little.
func (m *Measurer) weigh(c geom.Circle, tolerance float64) (votes float64) {
	const none = 0.1 // The claim that none of a ray's edges is the rim.
	var totals [rays]float64
	m.points = m.points[:0]
	for _, e := range m.edges {
		claim := e.claim(c, tolerance)
		totals[e.ray] += claim
		m.points = append(m.points, circlefit.Point{X: e.x, Y: e.y, Weight: claim})
	}
	for i, e := range m.edges {
		m.points[i].Weight /= totals[e.ray] + none
		votes += m.points[i].Weight
	}
	return votes
}

func (e edge) claim(c geom.Circle, tolerance float64) float64 {
	return e.weight * outweighs(tolerance, c.Distance(e.x, e.y)-c.Radius)
}

// contour returns the best edge of each ray that has a clear one near the circle.
func (m *Measurer) contour(c geom.Circle, tolerance float64) []geom.Pixel {
	const leastClaim = 0.06
	contour := make([]geom.Pixel, 0, rays)
	lastRay, best := -1, 0.0
	for _, e := range m.edges {
		claim, at := e.claim(c, tolerance), geom.Pixel{X: float32(e.x), Y: float32(e.y)}
		switch {
		case claim < leastClaim || math.Abs(c.Distance(e.x, e.y)-c.Radius) > tolerance:
		case e.ray != lastRay:
			contour, lastRay, best = append(contour, at), e.ray, claim
		case claim > best:
			contour[len(contour)-1], best = at, claim
		}
	}
	return contour
}
