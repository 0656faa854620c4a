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
	minStddev = 0.03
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

// outline returns a fruit's cone. Off the axis or through a lens its outline is
// no circle, but the rays through its rim still make one when seen along the
// cone's axis, so the rim is fitted again there.
func (l *Locator) outline(f *fruit.Fruit, seen sectors, calibration *camera.Calibration) (cone, bool) {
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
	if seen.count() >= minSectors {
		clip := max(0.04, 1/f.Radius) // In radii.
		l.fitter.MinClip, l.fitter.MaxClip, l.fitter.Iterations = clip, clip+0.2, 4
		fit, ok := l.fitter.Fit(l.seenAlong(c, f.Contour, calibration), geom.Circle{Radius: 1})
		if refitted, ok := c.moved(fit.Circle, ok && fit.Distance(0, 0) < 0.4); ok {
			c = refitted
		}
	}
	c.covariance = circleCovariance(f).Scale(square(c.sin / f.Radius))
	return c, true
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

// circleCovariance returns the covariance of x, y and radius. The detector says
// how large their errors are; how they go together follows from where the rim was seen.
func circleCovariance(f *fruit.Fruit) geom.Mat4 {
	const prior = 0.01 // Keeps a short arc's equations solvable.
	information := geom.Diagonal(geom.Vec4{prior, prior, prior, 1})
	for i := 0; i < len(f.Contour); i += 1 + len(f.Contour)/(maxRimPoints+1) {
		p := f.Contour[i]
		information.AddOuter(1, geom.Vec4{(float64(p.X) - f.X) / f.Radius, (float64(p.Y) - f.Y) / f.Radius, 1})
	}
	shape, _ := information.Inverse()
	var scale geom.Vec4
	for i, stddev := range [...]float64{f.XStddev, f.YStddev, f.RadiusStddev} {
		scale[i] = max(stddev, minStddev) / math.Sqrt(shape[i][i])
	}
	return shape.Through(geom.Diagonal(scale))
}
