// Package locatetest gives what a perfect detector and depth camera would see of
// some spheres, for tests of the stages behind the detector.
package locatetest

import (
	"encoding/binary"
	"math"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
)

// Camera returns a 640 x 480 pinhole camera with a focal length of 600 pixels.
func Camera() *camera.Calibration {
	return &camera.Calibration{Width: 640, Height: 480, Fx: 600, Fy: 600, Cx: 319.5, Cy: 239.5}
}

// Apple returns a sphere of 80 mm.
func Apple(x, y, z float64) geom.Sphere {
	return geom.Sphere{Centre: geom.Vec{X: x, Y: y, Z: z}, Radius: 0.04}
}

// Fruits returns the spheres' circles and whole rims, with their exact positions.
func Fruits(c *camera.Calibration, spheres ...geom.Sphere) []fruit.Fruit {
	const rimPoints, variance = 48, 0.0005 * 0.0005
	fruits := make([]fruit.Fruit, len(spheres))
	for i, s := range spheres {
		f := &fruits[i]
		*f = fruit.Fruit{Score: 1, VisibleFraction: 1, State: fruit.Untracked, PositionStatus: fruit.Measured}
		f.Circle, _ = c.Circle(s)
		f.Place(s, geom.Diagonal(geom.Vec4{variance, variance, variance, variance}))
		axis, sin := s.Centre.Unit(), s.Radius/s.Centre.Norm()
		right, down := axis.Across()
		for n := range rimPoints {
			v, u := math.Sincos(2 * math.Pi * (float64(n) + 0.5) / rimPoints)
			x, y := c.Project(axis.Scale(math.Sqrt(1 - sin*sin)).Add(right.Scale(u * sin)).Add(down.Scale(v * sin)))
			f.Contour = append(f.Contour, geom.Pixel{X: float32(x), Y: float32(y)})
		}
	}
	return fruits
}

// Circles returns Fruits without their positions.
func Circles(c *camera.Calibration, spheres ...geom.Sphere) []fruit.Fruit {
	fruits := Fruits(c, spheres...)
	for i := range fruits {
		f := &fruits[i]
		f.Position, f.Diameter, f.Covariance, f.PositionStatus = nil, 0, nil, fruit.NoDepth
	}
	return fruits
}

// Edit changes the depth z at a pixel.
type Edit func(x, y int, z float64) float64

// View returns the view of the spheres before a wall at a depth. The edit may be nil.
func View(c *camera.Calibration, wall float64, edit Edit, spheres ...geom.Sphere) *camera.View {
	depths := make([]float32, c.Width*c.Height)
	for i := range depths {
		depths[i] = float32(wall)
	}
	for _, s := range spheres {
		circle, _ := c.Circle(s)
		reach := 1.5 * circle.Radius
		for y := max(0, int(circle.Y-reach)); y < min(c.Height, int(circle.Y+reach)); y++ {
			for x := max(0, int(circle.X-reach)); x < min(c.Width, int(circle.X+reach)); x++ {
				ray, _ := c.Ray(float64(x), float64(y))
				a, half := ray.Dot(ray), ray.Dot(s.Centre)
				if d := half*half - a*(s.Centre.Dot(s.Centre)-s.Radius*s.Radius); d > 0 {
					depths[y*c.Width+x] = min(depths[y*c.Width+x], float32((half-math.Sqrt(d))/a))
				}
			}
		}
	}
	if edit != nil {
		for i, z := range depths {
			depths[i] = float32(edit(i%c.Width, i/c.Width, float64(z)))
		}
	}
	return &camera.View{Calibration: c, Depth: Depth(depths, c.Width, c.Height), Pose: geom.Identity()}
}

// Depth wraps a copy of row-major depths in metres.
func Depth(z []float32, width, height int) *camera.Depth {
	data := make([]byte, 4*len(z))
	for i, v := range z {
		binary.LittleEndian.PutUint32(data[4*i:], math.Float32bits(v))
	}
	return &camera.Depth{Data: data, Width: width, Height: height, Stride: 4 * width, Float: true, Unit: 1}
}
