package locate

import (
	"slices"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
)

const (
	maxRimPoints = 48

	// The trust in a point that may be on the edge of a cover. Such points stray
	// about three times as far as a fruit's own before the detector gives them up.
	doubtful = 0.1
)

// rimPoint is a point of a fruit's contour.
type rimPoint struct {
	geom.Offset          // From the detector's circle.
	ray         geom.Vec // A unit vector.
	trust       float64  // Its weight, from 0 to 1.
}

// rim is a fruit's contour, thinned so that a fruit costs the same whatever its size.
type rim []rimPoint

// read replaces the rim with a fruit's, less the points that the lens has no ray for.
func (r rim) read(f *fruit.Fruit, calibration *camera.Calibration) rim {
	r = r[:0]
	count, scale := min(len(f.Contour), maxRimPoints), 1/f.Radius
	for i := range count {
		p := f.Contour[i*len(f.Contour)/count]
		x, y := float64(p.X), float64(p.Y)
		if ray, ok := calibration.Ray(x, y); ok {
			r = append(r, rimPoint{geom.Offset{X: (x - f.X) * scale, Y: (y - f.Y) * scale}, ray.Unit(), 1})
		}
	}
	return r
}

// sift judges each point by the depth just outside it. Past a fruit's own rim, depth falls
// away. A point with something nearer than the whole fruit there is on that thing's edge,
// and is dropped. With something nearer than the rim, such as a leaf that lies on the fruit,
// it may be, and is doubted. sift also returns how many points were either.
func (r rim) sift(f *fruit.Fruit, c *cone, metres float64, view *camera.View) (rim, int) {
	outside := f.Circle
	outside.Radius = 1.1*f.Radius + 1.5
	front, side := metres*(1-c.sin), metres*(1-c.sin*c.sin)
	strays := 0
	for i := range r {
		p := &r[i]
		x, y := outside.At(p.Offset)
		switch along := view.DepthAt(camera.Nearest(x), camera.Nearest(y)) / p.ray.Z * p.ray.Dot(c.axis); {
		case along == 0 || along > side:
			continue
		case along > front:
			p.trust = doubtful
		default:
			p.trust = 0
		}
		strays++
	}
	return slices.DeleteFunc(r, func(p rimPoint) bool { return p.trust == 0 }), strays
}

// sectors returns the slices of the disk that hold some of the rim.
func (r rim) sectors() (seen sectors) {
	for i := range r {
		seen |= sectorOf(r[i].Offset)
	}
	return seen
}

// spread returns the covariance of x, y and radius that the rim gives, in units of
// the radius's variance if all of it were seen and trusted.
func (r rim) spread(seen sectors) geom.Mat4 {
	const prior = 0.002 // Keeps a short arc's equations solvable.
	information := geom.Diagonal(geom.Vec4{prior, prior, prior, 1})
	share := float64(seen.count()) / float64(sectorCount*len(r))
	for i := range r {
		information.AddOuter(share*r[i].trust, geom.Vec4{r[i].X, r[i].Y, 1})
	}
	covariance, _ := information.Inverse()
	return covariance
}
