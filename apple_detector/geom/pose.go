package geom

import (
	"math"

	"gonum.org/v1/gonum/num/quat"
)

// Quaternion is a rotation, of unit length. Its zero value is no rotation at
// all, not the identity.
type Quaternion struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z"`
	W float64 `json:"w"`
}

// Turn returns the rotation by angle radians about a unit axis.
func Turn(axis Vec, angle float64) Quaternion {
	sin, cos := math.Sincos(angle / 2)
	return Quaternion{sin * axis.X, sin * axis.Y, sin * axis.Z, cos}
}

// Facing returns the rotation that takes the axes to z.Across() and z.
func Facing(z Vec) Quaternion {
	return Turn(Vec{Y: 1}, math.Atan2(z.X, z.Z)).Mul(Turn(Vec{X: 1}, -math.Atan2(z.Y, math.Hypot(z.X, z.Z))))
}

// Mul returns the rotation r followed by q.
func (q Quaternion) Mul(r Quaternion) Quaternion {
	return quaternion(quat.Mul(q.number(), r.number()))
}

// Inverse returns the rotation that undoes q.
func (q Quaternion) Inverse() Quaternion { return Quaternion{-q.X, -q.Y, -q.Z, q.W} }

// Norm returns the length, which is 1 for a rotation.
func (q Quaternion) Norm() float64 { return quat.Abs(q.number()) }

// Unit returns q at unit length.
func (q Quaternion) Unit() Quaternion { return quaternion(quat.Scale(1/q.Norm(), q.number())) }

// Rotate returns v turned by q.
func (q Quaternion) Rotate(v Vec) Vec {
	axis := Vec{q.X, q.Y, q.Z}
	t := axis.Cross(v).Scale(2)
	return v.Add(t.Scale(q.W)).Add(axis.Cross(t))
}

func (q Quaternion) number() quat.Number {
	return quat.Number{Real: q.W, Imag: q.X, Jmag: q.Y, Kmag: q.Z}
}

func quaternion(n quat.Number) Quaternion { return Quaternion{n.Imag, n.Jmag, n.Kmag, n.Real} }

// Pose places a frame in its parent, and so takes the frame's points to the
// parent's. It is also the wire form of geometry_msgs' Pose and Transform.
type Pose struct {
	Position    Vec        `json:"position"`
	Orientation Quaternion `json:"orientation"`
}

// Identity returns the pose of a frame in itself.
func Identity() Pose { return Pose{Orientation: Quaternion{W: 1}} }

// Apply returns the point v in the parent frame.
func (p Pose) Apply(v Vec) Vec { return p.Orientation.Rotate(v).Add(p.Position) }

// Mul returns child, a pose in p's frame, in p's parent.
func (p Pose) Mul(child Pose) Pose {
	return Pose{p.Apply(child.Position), p.Orientation.Mul(child.Orientation)}
}

// Inverse returns the parent's pose in the frame.
func (p Pose) Inverse() Pose {
	back := p.Orientation.Inverse()
	return Pose{back.Rotate(p.Position).Scale(-1), back}
}

// Towards returns the pose a fraction t of the way to o, at a steady speed and
// by the shorter turn.
func (p Pose) Towards(o Pose, t float64) Pose {
	between := Pose{p.Position.Add(o.Position.Sub(p.Position).Scale(t)), p.Orientation}
	turn := p.Orientation.Inverse().Mul(o.Orientation)
	if axis := (Vec{turn.X, turn.Y, turn.Z}); axis.Norm() > 0 {
		between.Orientation = p.Orientation.Mul(Turn(axis.Unit(), t*2*math.Atan(axis.Norm()/turn.W)))
	}
	return between
}
