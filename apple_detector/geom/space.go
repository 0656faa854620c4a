package geom

import "math"

// Vec is a point or a direction in space, in metres. It is also the wire form
// of geometry_msgs' Point and Vector3.
type Vec struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z"`
}

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns k v.
func (v Vec) Scale(k float64) Vec { return Vec{k * v.X, k * v.Y, k * v.Z} }

// Dot returns the scalar product.
func (v Vec) Dot(w Vec) float64 { return v.X*w.X + v.Y*w.Y + v.Z*w.Z }

// Cross returns the vector product.
func (v Vec) Cross(w Vec) Vec {
	return Vec{v.Y*w.Z - v.Z*w.Y, v.Z*w.X - v.X*w.Z, v.X*w.Y - v.Y*w.X}
}

// Norm returns the length.
func (v Vec) Norm() float64 { return math.Sqrt(v.Dot(v)) }

// Unit returns the direction of v, which must not be zero.
func (v Vec) Unit() Vec { return v.Scale(1 / v.Norm()) }

// Across returns the unit vectors x and y that make a right-handed frame with
// the unit vector v as z, and y nearest to the Y axis, along which v must not lie.
func (v Vec) Across() (x, y Vec) {
	x = Vec{Y: 1}.Cross(v).Unit()
	return x, v.Cross(x)
}

// Sphere is a fruit's shape in space.
type Sphere struct {
	Centre Vec
	Radius float64
}

// Gap returns the distance between the surfaces, negative where they cross.
func (s Sphere) Gap(o Sphere) float64 {
	return s.Centre.Sub(o.Centre).Norm() - s.Radius - o.Radius
}
