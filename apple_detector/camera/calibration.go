// Package camera holds what turns pixels into metres: a calibration and a depth image.
//
// Space is the camera's optical frame: x to the right, y down and z forward.
package camera

import (
	"math"

	"orchard/apple_detector/geom"
)

// Calibration maps the pixels of the image as published, after any binning and
// cropping, to directions.
type Calibration struct {
	Width, Height  int
	Fx, Fy, Cx, Cy float64
	Lens           Lens
	D              [8]float64 // The lens's coefficients, in CameraInfo's order.
}

// Lens is a model of distortion.
type Lens int

// The values of Lens.
const (
	Pinhole     Lens = iota
	Rational         // plumb_bob and rational_polynomial: k1 k2 p1 p2 k3 k4 k5 k6.
	Equidistant      // k1 k2 k3 k4.
)

// Project returns the pixel at which a point with positive Z is seen. Far
// outside the view a lens's polynomial folds back: use Sees for such points.
func (c *Calibration) Project(p geom.Vec) (x, y float64) {
	return c.Pixel(p.X/p.Z, p.Y/p.Z)
}

// Pixel returns the pixel at which the point (u, v, 1) is seen.
func (c *Calibration) Pixel(u, v float64) (x, y float64) {
	if c.Lens != Pinhole {
		u, v = c.distort(u, v)
	}
	return c.Fx*u + c.Cx, c.Fy*v + c.Cy
}

// Ray returns the point at Z = 1 that is seen at a pixel, or false where the
// lens's model has none.
func (c *Calibration) Ray(x, y float64) (geom.Vec, bool) {
	wantU, wantV := (x-c.Cx)/c.Fx, (y-c.Cy)/c.Fy
	u, v := wantU, wantV
	if c.Lens == Pinhole {
		return geom.Vec{X: u, Y: v, Z: 1}, true
	}
	// Newton's method: the usual fixed-point iteration fails in a wide lens's corners.
	const step, tolerance = 1e-6, 1e-7
	for range 20 {
		atU, atV := c.distort(u, v)
		offU, offV := wantU-atU, wantV-atV
		if math.Abs(offU)+math.Abs(offV) < tolerance {
			return geom.Vec{X: u, Y: v, Z: 1}, true
		}
		uu, vu := c.distort(u+step, v)
		uv, vv := c.distort(u, v+step)
		uu, vu, uv, vv = uu-atU, vu-atV, uv-atU, vv-atV
		determinant := (uu*vv - uv*vu) / step
		if determinant <= 0 || uu <= 0 { // Past the fold.
			break
		}
		u += (vv*offU - uv*offV) / determinant
		v += (uu*offV - vu*offU) / determinant
	}
	return geom.Vec{}, false
}

// Sees returns the pixel of any point, which may lie outside the image, or
// false if the point is behind the camera or beyond the lens's model.
func (c *Calibration) Sees(p geom.Vec) (x, y float64, ok bool) {
	if p.Z <= 0 {
		return 0, 0, false
	}
	x, y = c.Project(p)
	ray, ok := c.Ray(x, y)
	return x, y, ok && ray.Sub(p.Scale(1/p.Z)).Norm() < 1e-3
}

// Circle returns the circle nearest to a sphere's outline, or false if the
// sphere is not wholly before the camera.
func (c *Calibration) Circle(s geom.Sphere) (geom.Circle, bool) {
	if _, _, ok := c.Sees(s.Centre); !ok || s.Centre.Z <= s.Radius {
		return geom.Circle{}, false
	}
	axis, sin := s.Centre.Unit(), s.Radius/s.Centre.Norm()
	right, down := axis.Across()
	middle := axis.Scale(math.Sqrt(1 - sin*sin))
	var circle geom.Circle
	for _, side := range [...]geom.Vec{right.Scale(sin), down.Scale(sin)} {
		x0, y0 := c.Project(middle.Sub(side))
		x1, y1 := c.Project(middle.Add(side))
		circle.X += (x0 + x1) / 4
		circle.Y += (y0 + y1) / 4
		circle.Radius += math.Hypot(x1-x0, y1-y0) / 4
	}
	return circle, true
}

func (c *Calibration) distort(u, v float64) (float64, float64) {
	d, r2 := &c.D, u*u+v*v
	if c.Lens == Equidistant {
		if r2 == 0 {
			return u, v
		}
		r := math.Sqrt(r2)
		angle := math.Atan(r)
		a2 := angle * angle
		scale := angle * (1 + a2*(d[0]+a2*(d[1]+a2*(d[2]+a2*d[3])))) / r
		return u * scale, v * scale
	}
	scale := (1 + r2*(d[0]+r2*(d[1]+r2*d[4]))) / (1 + r2*(d[5]+r2*(d[6]+r2*d[7])))
	return u*scale + 2*d[2]*u*v + d[3]*(r2+2*u*u), v*scale + d[2]*(r2+2*v*v) + 2*d[3]*u*v
}

// Nearest returns the index of the pixel that holds a coordinate. It is
// negative for all that lie before the image.
func Nearest(coordinate float64) int { return int(coordinate+1.5) - 1 }
