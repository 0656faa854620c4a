// Package locate turns circles into spheres.
//
// A sphere's outline is a cone of rays, which fixes the direction of its centre
// and the ratio of its radius to its distance. Each depth pixel on the fruit then
// says what that distance is, and the pixels vote.
package locate

import (
	"math"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/vision/circlefit"
)

const (
	// No apple is outside these diameters, in metres. What seems to be has depth
	// in another unit, or the depth of something else.
	minDiameter, maxDiameter = 0.003, 0.25

	// How much a crop's diameters vary about the stated one, as a fraction.
	statedSpread = 0.1
)

// Locator holds buffers between calls, so it is not safe for concurrent use.
// Its zero value is ready.
type Locator struct {
	fitter          circlefit.Fitter
	rim             []circlefit.Point
	samples, sorted []sample
	own             []geom.Pixel
	keys            []uint64
	steps           []float64
}

// Locate gives each fruit a PositionStatus and, where it can, a position in the
// camera's frame. The view must have a calibration.
func (l *Locator) Locate(fruits []fruit.Fruit, view *camera.View, s settings.Locate) {
	for i := range fruits {
		f := &fruits[i]
		outline, ok := l.outline(f, f.Contour, view.Calibration)
		switch {
		case !ok:
			f.PositionStatus = fruit.NoCalibration
			continue
		case view.Depth == nil:
			f.PositionStatus = fruit.NoDepth
		default:
			f.PositionStatus = l.byDepth(f, fruits, outline, view, s.DepthError)
		}
		if f.Position == nil && s.StatedDiameter > 0 {
			metres := s.StatedDiameter / 2 / outline.sin
			f.Place(outline.sphere(distance{metres, square(statedSpread * metres), geom.Vec4{2: -metres / outline.sin}}))
			f.PositionStatus = fruit.StatedDiameter
		}
	}
}

// byDepth places one fruit of all those in the picture, or says why not.
func (l *Locator) byDepth(f *fruit.Fruit, all []fruit.Fruit, outline cone, view *camera.View, bias float64) fruit.PositionStatus {
	d, ok := l.measure(outline, ownPart{all, f, seenSectors(f.Circle, f.Contour)}, view)
	if !ok {
		return fruit.NoDepthOnFruit
	}
	// Once the distance is known, depth shows where the detector took a leaf's edge for the rim.
	const strays = 2
	first, _ := outline.sphere(d)
	if rim := l.ownRim(f, first, view); len(rim) < len(f.Contour)-strays {
		outline, _ = l.outline(f, rim, view.Calibration)
		if d, ok = l.measure(outline, ownPart{all, f, seenSectors(f.Circle, rim)}, view); !ok {
			return fruit.NoDepthOnFruit
		}
	}
	if diameter := 2 * d.metres * outline.sin; diameter < minDiameter || diameter > maxDiameter {
		return fruit.Implausible
	}
	d.variance += square(bias * d.metres)
	f.Place(outline.sphere(d))
	return fruit.Measured
}

// distance is how far a fruit's centre is from the camera.
type distance struct {
	metres   float64
	variance float64   // Were the cone exact.
	slope    geom.Vec4 // Its derivatives by the cone's parameters.
}

// sphere returns the sphere that fills the cone at a distance, and its covariance.
func (c cone) sphere(d distance) (geom.Sphere, geom.Mat4) {
	// An error has four causes: the cone's three parameters, and depth.
	causes := c.covariance
	causes[3][3] = d.variance
	along := d.slope
	along[3] = 1
	right, down := c.right.Scale(d.metres), c.down.Scale(d.metres)
	return geom.Sphere{Centre: c.axis.Scale(d.metres), Radius: d.metres * c.sin}, causes.Through([4]geom.Vec4{
		geom.Vec4{right.X, down.X}.Plus(c.axis.X, along),
		geom.Vec4{right.Y, down.Y}.Plus(c.axis.Y, along),
		geom.Vec4{right.Z, down.Z}.Plus(c.axis.Z, along),
		geom.Vec4{2: 2 * d.metres}.Plus(2*c.sin, along),
	})
}

func square(x float64) float64 { return x * x }

// direction returns the unit vector at an angle.
func direction(angle float64) (x, y float64) {
	y, x = math.Sincos(angle)
	return x, y
}
