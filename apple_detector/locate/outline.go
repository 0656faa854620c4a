package locate

import (
	"math"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/vision/circlefit"
)

const (
	// With less rim than this, the detector's circle knows more than its contour.
	minSectors = 5

	// No circle is taken to be better than this, in pixels.
	minStddev = 0.05

	// A rim that strays further than this from its circle, in pixels, is not a sphere's.
	edgeNoise = 0.25

	// Blur and shading move a whole rim by about this many pixels: in or out, and aside.
	edgeBias, sideBias = 0.1, 0.025

	// Neighbouring rim points err together: a whole rim is worth this many.
	independentArcs = 24

	// Most of the detector's variance comes of fitting a circle to an ellipse. This share outlasts the refit.
	statedShare = 0.04

	// However little of its rim is the fruit's own, a detector's circle is right to about this share of its radius.
	roughGuess = 0.25
)

var ring = geom.Ring(sectorCount)

// outline is the cone through one fruit's rim. Off the axis or through a lens a sphere's
// outline is no circle, but the rays through its rim still make one when seen along the
// cone's axis, so the rim is fitted again there. Its buffers last from fruit to fruit.
type outline struct {
	cone
	rim  rim
	seen sectors

	radius float64   // Of the detector's circle, in pixels.
	stated cone      // Through that circle.
	errors geom.Mat4 // Turns a rim's spread into that circle's covariance, in radii.

	fitter circlefit.Fitter
	points []circlefit.Point
}

// read fits the cone to a fruit's whole contour. It fails where the lens's model does.
func (o *outline) read(f *fruit.Fruit, calibration *camera.Calibration) (ok bool) {
	if o.stated, ok = o.through(f.Circle, calibration); !ok {
		return false
	}
	o.rim, o.radius = o.rim.read(f, calibration), f.Radius
	o.seen = o.rim.sectors()
	// The detector says how large its errors are. How they go together, and how they
	// grow if only some of its contour is used, follows from the shape of the rim's spread.
	spread := o.rim.spread(o.seen)
	for i, stddev := range [...]float64{f.XStddev, f.YStddev, f.RadiusStddev} {
		o.errors[i][i] = max(stddev, minStddev) / f.Radius / math.Sqrt(spread[i][i])
	}
	o.fit(spread)
	return true
}

// sift fits the cone again if depth casts doubt on the rim, and says whether it did.
func (o *outline) sift(f *fruit.Fruit, metres float64, view *camera.View) bool {
	const noise = 2 // Points.
	var strays int
	if o.rim, strays = o.rim.sift(f, &o.cone, metres, view); strays <= noise {
		return false
	}
	o.seen = o.rim.sectors()
	o.fit(o.rim.spread(o.seen))
	return true
}

// through returns the cone that is nearest to a circle in the image.
func (o *outline) through(c geom.Circle, calibration *camera.Calibration) (cone, bool) {
	centre, ok := calibration.Ray(c.X, c.Y)
	if !ok {
		return cone{}, false
	}
	about := coneAbout(centre.Unit(), 1)
	o.points = o.points[:0]
	for _, offset := range ring {
		if ray, ok := calibration.Ray(c.At(offset)); ok {
			o.add(&about, ray.Unit(), 1)
		}
	}
	circle, ok := circlefit.Algebraic(o.points)
	if !ok {
		return cone{}, false
	}
	return about.moved(circle)
}

// add adds the point at which a unit ray lies in a cone's disk.
func (o *outline) add(c *cone, ray geom.Vec, weight float64) {
	o.points = append(o.points, circlefit.Point{X: ray.Dot(c.right) / c.sin, Y: ray.Dot(c.down) / c.sin, Weight: weight})
}

// fit sets the cone and its covariance from the rim.
func (o *outline) fit(spread geom.Mat4) {
	circle, covariance := geom.Circle{Radius: 1}, spread.Through(o.errors) // In the stated cone's disk.
	if fit, ok := o.refit(); ok {
		// Lumps do not average out, and the shorter the arc, the more of them the circle swallows.
		lumps := max(0, square(fit.Residual)-square(edgeNoise/o.radius)) * sectorCount / float64(o.seen.count())
		circle, covariance = fit.Circle, covariance.Scale(statedShare).Plus(lumps+square(fit.Residual)/independentArcs, spread)
	}
	circle, covariance = nearStated(circle, covariance)
	var ok bool
	if o.cone, ok = o.stated.moved(circle); !ok {
		o.cone, covariance = o.stated, spread.Through(o.errors)
	}
	biases := geom.Diagonal(geom.Vec4{square(sideBias), square(sideBias), square(edgeBias)})
	o.covariance = covariance.Plus(1/square(o.radius), biases).Scale(square(o.sin))
}

// refit returns the circle through the rim, in the stated cone's disk.
func (o *outline) refit() (circlefit.Fit, bool) {
	if o.seen.count() < minSectors {
		return circlefit.Fit{}, false
	}
	o.points = o.points[:0]
	for i := range o.rim {
		o.add(&o.stated, o.rim[i].ray, o.rim[i].trust)
	}
	clip := max(0.04, 1/o.radius)
	o.fitter.MinClip, o.fitter.MaxClip, o.fitter.Iterations = clip, clip+0.2, 4
	fit, ok := o.fitter.Fit(o.points, geom.Circle{Radius: 1})
	return fit, ok && fit.Distance(0, 0) < 0.6
}

// nearStated draws a circle that a short or doubtful arc leaves open towards the detector's, and bounds its covariance.
func nearStated(c geom.Circle, covariance geom.Mat4) (geom.Circle, geom.Mat4) {
	fit := circlefit.Fit{Circle: c}
	for i := range fit.Covariance {
		fit.Covariance[i] = [3]float64(covariance[i][:])
	}
	fit = fit.WithPrior(geom.Circle{Radius: 1}, roughGuess, 1)
	for i := range fit.Covariance {
		copy(covariance[i][:], fit.Covariance[i][:])
	}
	return fit.Circle, covariance
}
