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
	keys            []uint64
	steps           []float64
}

// Locate gives each fruit a PositionStatus and, where it can, a position in the
// camera's frame. The view must have a calibration.
func (l *Locator) Locate(fruits []fruit.Fruit, view *camera.View, s settings.Locate) {
	for i := range fruits {
		f := &fruits[i]
		seen := seenSectors(f)
		outline, ok := l.outline(f, seen, view.Calibration)
		if !ok {
			f.PositionStatus = fruit.NoCalibration
			continue
		}
		f.PositionStatus = fruit.NoDepth
		if view.Depth != nil {
			f.PositionStatus = fruit.NoDepthOnFruit
			if d, ok := l.measure(outline, ownPart{fruits, f, seen}, view); ok {
				f.PositionStatus = fruit.Implausible
				if diameter := 2 * d.metres * outline.sin; diameter >= minDiameter && diameter <= maxDiameter {
					d.variance += square(s.DepthError * d.metres)
					f.Place(outline.sphere(d))
					f.PositionStatus = fruit.Measured
				}
			}
		}
		if f.Position == nil && s.StatedDiameter > 0 {
			metres := s.StatedDiameter / 2 / outline.sin
			f.Place(outline.sphere(distance{metres, square(statedSpread * metres), geom.Vec4{2: -metres / outline.sin}}))
			f.PositionStatus = fruit.StatedDiameter
		}
	}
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
