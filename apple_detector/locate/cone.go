package locate

import (
	"math"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/vision/circlefit"
)

const (
	maxRimPoints = 48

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
)

// cone is the rays that graze a sphere.
type cone struct {
	axis, right, down geom.Vec
	sin               float64 // Of the half angle: the sphere's radius over its distance.

	// Of the parameters: the axis's turn to the right and down, and sin.
	covariance geom.Mat4
}

func coneAbout(axis geom.Vec, sin float64) cone {
	right, down := axis.Across()
	return cone{axis: axis, right: right, down: down, sin: sin}
}

// ray returns the unit ray at (x, y) in the cone's disk, whose rim is at radius 1.
func (c *cone) ray(x, y float64) geom.Vec {
	x, y = x*c.sin, y*c.sin
	return c.axis.Scale(math.Sqrt(1 - x*x - y*y)).Add(c.right.Scale(x)).Add(c.down.Scale(y))
}

// ring is unit vectors all around.
var ring = func() (all [sectorCount]geom.Pixel) {
	for i := range all {
		x, y := direction(2 * math.Pi * float64(i) / sectorCount)
		all[i] = geom.Pixel{X: float32(x), Y: float32(y)}
	}
	return all
}()

// outline returns the cone through some of a fruit's contour. Off the axis or
// through a lens its outline is no circle, but the rays through its rim still make
// one when seen along the cone's axis, so the rim is fitted again there.
func (l *Locator) outline(f *fruit.Fruit, rim []geom.Pixel, calibration *camera.Calibration) (cone, bool) {
	centre, ok := calibration.Ray(f.X, f.Y)
	if !ok {
		return cone{}, false
	}
	var whole [sectorCount]geom.Pixel
	for i, p := range ring {
		whole[i] = geom.Pixel{X: float32(f.X) + p.X*float32(f.Radius), Y: float32(f.Y) + p.Y*float32(f.Radius)}
	}
	c := coneAbout(centre.Unit(), 1)
	circle, ok := circlefit.Algebraic(l.seenAlong(c, whole[:], calibration))
	if c, ok = c.moved(circle, ok); !ok {
		return cone{}, false
	}
	own, stated := 0.0, 1.0 // The refit's variance in square radii, and the share of the detector's that remains.
	if seenSectors(f.Circle, rim).count() >= minSectors {
		clip := max(0.04, 1/f.Radius) // In radii.
		l.fitter.MinClip, l.fitter.MaxClip, l.fitter.Iterations = clip, clip+0.2, 4
		fit, ok := l.fitter.Fit(l.seenAlong(c, rim, calibration), geom.Circle{Radius: 1})
		if refitted, ok := c.moved(fit.Circle, ok && fit.Distance(0, 0) < 0.6); ok {
			lumps := max(0, square(fit.Residual)-square(edgeNoise/f.Radius)) // These do not average out.
			c, own, stated = refitted, lumps+square(fit.Residual)/independentArcs, statedShare
		}
	}
	shape := spread(f.Circle, rim)
	covariance := statedCovariance(f, shape).Scale(stated).Plus(own, shape)
	biases := geom.Diagonal(geom.Vec4{square(sideBias), square(sideBias), square(edgeBias)})
	c.covariance = covariance.Plus(1/square(f.Radius), biases).Scale(c.sin * c.sin)
	return c, true
}

// statedCovariance returns the covariance of the detector's circle, in square radii.
// The detector says how large its errors are. How they go together, and how they
// grow if only some of its contour is used, follows from the shape of that rim's spread.
func statedCovariance(f *fruit.Fruit, shape geom.Mat4) geom.Mat4 {
	whole := spread(f.Circle, f.Contour)
	var scale geom.Vec4
	for i, stddev := range [...]float64{f.XStddev, f.YStddev, f.RadiusStddev} {
		scale[i] = max(stddev, minStddev) / f.Radius / math.Sqrt(whole[i][i])
	}
	return shape.Through(geom.Diagonal(scale))
}

// ownRim returns a fruit's contour without the points just outside which something
// is nearer than the fruit. Those are on that thing's edge, not on the fruit's.
func (l *Locator) ownRim(f *fruit.Fruit, s geom.Sphere, view *camera.View) []geom.Pixel {
	l.own = l.own[:0]
	outwards := 0.1 + 1.5/f.Radius
	front := s.Centre.Z - s.Radius
	for _, p := range f.Contour {
		x, y := float64(p.X), float64(p.Y)
		if z := view.DepthAt(camera.Nearest(x+outwards*(x-f.X)), camera.Nearest(y+outwards*(y-f.Y))); z == 0 || z > front {
			l.own = append(l.own, p)
		}
	}
	return l.own
}

// seenAlong returns where the pixels' rays lie in the cone's disk.
func (l *Locator) seenAlong(c cone, pixels []geom.Pixel, calibration *camera.Calibration) []circlefit.Point {
	l.rim = l.rim[:0]
	for i := 0; i < len(pixels); i += 1 + len(pixels)/(maxRimPoints+1) {
		if ray, ok := calibration.Ray(float64(pixels[i].X), float64(pixels[i].Y)); ok {
			ray = ray.Scale(1 / (ray.Norm() * c.sin))
			l.rim = append(l.rim, circlefit.Point{X: ray.Dot(c.right), Y: ray.Dot(c.down), Weight: 1})
		}
	}
	return l.rim
}

// moved returns the cone whose rim is a circle in c's disk, if that circle is
// valid and the cone lies well before the camera.
func (c cone) moved(to geom.Circle, valid bool) (cone, bool) {
	sin := to.Radius * c.sin
	// The plane of a cone's rim is only cos along its axis.
	cos := math.Sqrt(1 - sin*sin)
	axis := c.ray(to.X/cos, to.Y/cos)
	if ahead := sin > 0 && sin < 0.75 && axis.Z > sin; !valid || !ahead { // NaN is not ahead.
		return cone{}, false
	}
	return coneAbout(axis, sin), true
}

// spread returns the covariance of x, y and radius that a rim gives, in units of
// the radius's variance if all of it were seen.
func spread(c geom.Circle, rim []geom.Pixel) geom.Mat4 {
	const prior = 0.002 // Keeps a short arc's equations solvable.
	information := geom.Diagonal(geom.Vec4{prior, prior, prior, 1})
	step := 1 + len(rim)/(maxRimPoints+1)
	weight := float64(seenSectors(c, rim).count()*step) / float64(sectorCount*len(rim))
	for i := 0; i < len(rim); i += step {
		information.AddOuter(weight, geom.Vec4{(float64(rim[i].X) - c.X) / c.Radius, (float64(rim[i].Y) - c.Y) / c.Radius, 1})
	}
	covariance, _ := information.Inverse()
	return covariance
}
