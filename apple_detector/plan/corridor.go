package plan

import (
	"math"

	"orchard/apple_detector/geom"
)

// corridor is the cylinder that a gripper sweeps, from its pre-grasp pose to the
// fruit's centre, in the camera's frame.
type corridor struct {
	end, direction geom.Vec
	length, radius float64
}

func (c *corridor) start() geom.Vec { return c.end.Sub(c.direction.Scale(c.length)) }

// meets says whether a sphere reaches into the corridor.
func (c *corridor) meets(s geom.Sphere) bool {
	offset := s.Centre.Sub(c.end)
	along := offset.Dot(c.direction)
	past := max(0, along, -c.length-along)
	aside := max(0, math.Sqrt(max(0, offset.Dot(offset)-along*along))-c.radius)
	return past*past+aside*aside <= s.Radius*s.Radius
}

// crossing returns the depths between which a ray, given at Z = 1, is inside.
func (c *corridor) crossing(ray geom.Vec) (near, far float64, ok bool) {
	rayAlong, endAlong := ray.Dot(c.direction), c.end.Dot(c.direction)
	if rayAlong <= 0 {
		return 0, 0, false
	}
	near, far = (endAlong-c.length)/rayAlong, endAlong/rayAlong
	// The squared distance from the axis, less the radius's square, is a z² - 2 b z + k.
	a := ray.Dot(ray) - rayAlong*rayAlong
	b := ray.Dot(c.end) - rayAlong*endAlong
	k := c.end.Dot(c.end) - endAlong*endAlong - c.radius*c.radius
	if a < 1e-12 {
		return near, far, k < 0
	}
	discriminant := b*b - a*k
	if discriminant <= 0 {
		return 0, 0, false
	}
	root := math.Sqrt(discriminant)
	near, far = max(near, (b-root)/a), min(far, (b+root)/a)
	return near, far, near < far
}

// window is a box about a corridor: its rays at Z = 1, and its depths.
type window struct {
	left, top, right, bottom float64
	near, far                float64
}

// octagon is the corners of the one about the unit circle.
var octagon = func() []geom.Offset {
	corners := geom.Ring(8)
	for i, side := 0, math.Cos(math.Pi/8); i < len(corners); i++ {
		corners[i] = geom.Offset{X: corners[i].X / side, Y: corners[i].Y / side}
	}
	return corners
}()

// window holds only if its near is positive.
func (c *corridor) window() window {
	x, y := c.direction.Across()
	inf := math.Inf(1)
	w := window{inf, inf, -inf, -inf, inf, -inf}
	for _, corner := range octagon {
		out := x.Scale(c.radius * corner.X).Add(y.Scale(c.radius * corner.Y))
		for _, p := range [...]geom.Vec{c.end.Add(out), c.start().Add(out)} {
			u, v := p.X/p.Z, p.Y/p.Z
			w = window{min(w.left, u), min(w.top, v), max(w.right, u), max(w.bottom, v), min(w.near, p.Z), max(w.far, p.Z)}
		}
	}
	return w
}
