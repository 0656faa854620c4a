// Package locate turns circles into spheres.
//
// A sphere's outline is a cone of rays, which fixes the direction of its centre
// and the ratio of its radius to its distance. Each depth pixel on the fruit then
// says what that distance is, and the pixels vote.
package locate

import (
	"orchard/apple_detector/camera"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/settings"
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
	outline outline
	sampler sampler
}

// Locate gives each fruit a PositionStatus and, where it can, a position in the
// camera's frame. The view must have a calibration.
func (l *Locator) Locate(fruits []fruit.Fruit, view *camera.View, s settings.Locate) {
	outline := &l.outline
	for i := range fruits {
		f := &fruits[i]
		switch {
		case !outline.read(f, view.Calibration):
			f.PositionStatus = fruit.NoCalibration
			continue
		case view.Depth == nil:
			f.PositionStatus = fruit.NoDepth
		default:
			f.PositionStatus = l.byDepth(f, fruits, view, s.DepthError)
		}
		if f.Position == nil && s.StatedDiameter > 0 {
			metres := s.StatedDiameter / 2 / outline.sin
			f.Place(outline.sphere(distance{metres, square(statedSpread * metres), geom.Vec4{2: -metres / outline.sin}}))
			f.PositionStatus = fruit.StatedDiameter
		}
	}
}

// byDepth places one fruit of all those in the picture, or says why not.
func (l *Locator) byDepth(f *fruit.Fruit, all []fruit.Fruit, view *camera.View, bias float64) fruit.PositionStatus {
	outline := &l.outline
	d, ok := l.measure(ownPart{all, f, outline.seen}, view)
	// Once the distance is known, depth shows where the detector took a leaf's edge for the rim.
	if ok && outline.sift(f, d.metres, view) {
		d, ok = l.measure(ownPart{all, f, outline.seen}, view)
	}
	if !ok {
		return fruit.NoDepthOnFruit
	}
	if diameter := 2 * d.metres * outline.sin; diameter < minDiameter || diameter > maxDiameter {
		return fruit.Implausible
	}
	d.variance += square(bias * d.metres)
	f.Place(outline.sphere(d))
	return fruit.Measured
}

func square(x float64) float64 { return x * x }
