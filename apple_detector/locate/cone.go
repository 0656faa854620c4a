package locate

import (
	"math"

	"orchard/apple_detector/geom"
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

// ray returns the unit ray at a place in the cone's disk, whose rim is at radius 1, and its cosine with the axis.
func (c *cone) ray(o geom.Offset) (geom.Vec, float64) {
	x, y := o.X*c.sin, o.Y*c.sin
	cos := math.Sqrt(1 - x*x - y*y)
	return c.axis.Scale(cos).Add(c.right.Scale(x)).Add(c.down.Scale(y)), cos
}

// moved returns the cone whose rim is a circle in c's disk, if that cone lies well before the camera.
func (c *cone) moved(to geom.Circle) (cone, bool) {
	sin := to.Radius * c.sin
	// The plane of a cone's rim is only cos along its axis.
	cos := math.Sqrt(1 - sin*sin)
	axis, _ := c.ray(geom.Offset{X: to.X / cos, Y: to.Y / cos})
	if ahead := sin > 0 && sin < 0.75 && axis.Z > sin; !ahead { // NaN is not.
		return cone{}, false
	}
	return coneAbout(axis, sin), true
}

// distance is how far a fruit's centre is from the camera.
type distance struct {
	metres   float64
	variance float64   // Were the cone exact.
	slope    geom.Vec4 // Its derivatives by the cone's parameters.
}

// sphere returns the sphere that fills the cone at a distance, and its covariance.
func (c *cone) sphere(d distance) (geom.Sphere, geom.Mat4) {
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
