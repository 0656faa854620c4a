package render

import (
	"math"

	"orchard/apple_detector/geom"
)

// Branch is a round rod along a path: a twig, trunk, post, wire or handle.
type Branch struct {
	Path      []geom.Pixel
	Radius    float64 // in pixels
	Depth     float64 // in metres, all along it
	Colour    Colour  // if zero, Bark
	Roughness float64 // 0 is smooth and glossy, 1 is old bark
}

// Bark is an ordinary branch's colour.
var Bark = Colour{0.44, 0.36, 0.28}

// rod is one straight piece of a Branch.
type rod struct {
	*Branch
	x, y, cos, sin, length float64
}

func (b Branch) layers(Camera) []layer {
	if b.Colour == (Colour{}) {
		b.Colour = Bark
	}
	var rods rods
	var layers []layer
	for i := 1; i < len(b.Path); i++ {
		x0, y0, x1, y1 := float64(b.Path[i-1].X), float64(b.Path[i-1].Y), float64(b.Path[i].X), float64(b.Path[i].Y)
		l := length(x1-x0, y1-y0) + 1e-9
		rods = append(rods, rod{&b, x0, y0, (x1 - x0) / l, (y1 - y0) / l, l})
		reach := 1.2 * b.Radius
		layers = append(layers, layer{bounds: around(min(x0, x1)-reach, min(y0, y1)-reach, max(x0, x1)+reach, max(y0, y1)+reach), depth: b.Depth})
	}
	for i := range layers {
		layers[i].shape = piece{rods[i], rods[max(0, i-1):min(len(rods), i+2)]}
	}
	return layers
}

type rods []rod

// piece is a rod with its neighbours, which shade the joints with it so that no seam shows.
type piece struct {
	rod
	neighbours rods
}

// offset returns the way from the nearest point of the axis to (x, y).
func (r *rod) offset(x, y float64) (dx, dy float64) {
	x, y = x-r.x, y-r.y
	along := r.length * clamp((x*r.cos+y*r.sin)/r.length)
	return x - along*r.cos, y - along*r.sin
}

func (p piece) inside(x, y float64) float64 {
	in := p.Radius - length(p.offset(x, y))
	if in > -p.Radius-1 {
		in += 0.2 * p.Roughness * p.Radius * noise(x/(2*p.Radius), y/(2*p.Radius))
	}
	return in
}

func (p piece) surface(x, y float64) surface {
	dx, dy := p.offset(x, y)
	for i := range p.neighbours {
		if u, v := p.neighbours[i].offset(x, y); u*u+v*v < dx*dx+dy*dy {
			dx, dy = u, v
		}
	}
	u, v := dx/p.Radius, dy/p.Radius
	scale := 1.5 + 0.25*p.Radius
	grain := fractal(x/scale, y/(2*scale))
	return surface{
		colour: p.Colour.times(1 + (0.05+0.45*p.Roughness)*grain),
		normal: vector{u + 0.4*p.Roughness*grain, v, math.Sqrt(clamp(1-u*u-v*v)) + 0.05}.unit(),
		gloss:  0.35 * (1 - p.Roughness), polish: 5, bloom: 0.04,
	}
}

// Knot is a burr or a pruning cut: round, but no fruit.
type Knot struct {
	Circle geom.Circle
	Depth  float64
	Colour Colour
	Sawn   bool // flat and pale inside, instead of swollen
}

func (k Knot) layers(Camera) []layer {
	c, reach := k.Circle, 1.25*k.Circle.Radius
	return []layer{{shape: k, bounds: around(c.X-reach, c.Y-reach, c.X+reach, c.Y+reach), depth: k.Depth, throw: 0.3 * c.Radius}}
}

func (k Knot) inside(x, y float64) float64 {
	r := k.Circle.Radius
	return r*(1+0.22*fractal(1.5*x/r, 1.5*y/r)) - k.Circle.Distance(x, y)
}

func (k Knot) surface(x, y float64) surface {
	r := k.Circle.Radius
	in, grain := clamp(k.inside(x, y)/r), fractal(7*x/r, 7*y/r)
	colour := k.Colour.times(1 + 0.25*noise(9*in, r) + 0.3*grain)
	if k.Sawn && in > 0.25 {
		return surface{colour: colour.towards(Colour{0.8, 0.66, 0.46}, 0.6), normal: vector{0, 0, 1}}
	}
	bulge := min(1, 3*(0.7-in)) // a lip around a hollow
	return surface{colour: colour.times(1 - 0.6*in*in), normal: vector{bulge*(x-k.Circle.X)/r + 0.5*grain, bulge * (y - k.Circle.Y) / r, 0.7}.unit()}
}
