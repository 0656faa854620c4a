// Package geom holds the shapes that every stage shares.
//
// Image coordinates are in pixels, x to the right and y down, with pixel
// centres at whole numbers.
package geom

import "math"

// Pixel is a position in an image.
type Pixel struct {
	X float32 `json:"x"`
	Y float32 `json:"y"`
}

// Circle is a circle in an image.
type Circle struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Radius float64 `json:"radius"`
}

// Distance returns how far (x, y) is from the centre.
func (c Circle) Distance(x, y float64) float64 {
	dx, dy := x-c.X, y-c.Y
	return math.Sqrt(dx*dx + dy*dy)
}

// Scaled returns the circle as it appears once the image is resized by factor.
func (c Circle) Scaled(factor float64) Circle {
	// Resizing keeps the image's corner, half a pixel from the first centre, in place.
	return Circle{(c.X+0.5)*factor - 0.5, (c.Y+0.5)*factor - 0.5, c.Radius * factor}
}

// Overlap returns the area that the two disks share.
func (c Circle) Overlap(o Circle) float64 {
	d, r, s := c.Distance(o.X, o.Y), min(c.Radius, o.Radius), max(c.Radius, o.Radius)
	switch {
	case d >= r+s:
		return 0
	case d <= s-r:
		return math.Pi * r * r
	}
	segment := func(r, s float64) float64 {
		angle := 2 * math.Acos(max(-1, min(1, (d*d+r*r-s*s)/(2*d*r))))
		return r * r * (angle - math.Sin(angle)) / 2
	}
	return segment(r, s) + segment(s, r)
}

// IoU returns the disks' shared area as a fraction of their union.
func (c Circle) IoU(o Circle) float64 {
	shared := c.Overlap(o)
	return shared / (math.Pi*(c.Radius*c.Radius+o.Radius*o.Radius) - shared)
}
