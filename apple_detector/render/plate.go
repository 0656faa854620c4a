package render

import "math"

// Plate is a flat rectangle with rounded corners: tape, a tag, part of a tool.
type Plate struct {
	X, Y          float64 // the middle, in pixels
	Length, Width float64 // in pixels
	Angle         float64 // of the length: radians from +x towards +y
	Corner        float64 // the corners' radius, in pixels
	Crumple       float64 // 0 is rigid, 1 is loose tape
	Printed       bool
	Depth         float64 // in metres
	Colour        Colour
}

type sheet struct {
	Plate
	cos, sin float64
}

func (p Plate) layers(Camera) []layer {
	sin, cos := math.Sincos(p.Angle)
	long, wide := p.Length/2+p.Crumple*p.Width, p.Width/2+p.Crumple*p.Width
	w, h := long*math.Abs(cos)+wide*math.Abs(sin), long*math.Abs(sin)+wide*math.Abs(cos)
	return []layer{{shape: &sheet{p, cos, sin}, bounds: around(p.X-w, p.Y-h, p.X+w, p.Y+h), depth: p.Depth, throw: 0.4 * p.Width}}
}

func (s *sheet) local(x, y float64) (along, across float64) {
	x, y = x-s.X, y-s.Y
	along, across = x*s.cos+y*s.sin, y*s.cos-x*s.sin
	if s.Crumple > 0 {
		across += 0.6 * s.Crumple * s.Width * fractal(s.X+0.5*along/s.Width, s.Y+0.5*across/s.Width)
	}
	return along, across
}

func (s *sheet) inside(x, y float64) float64 {
	along, across := s.local(x, y)
	u, v := math.Abs(along)-s.Length/2+s.Corner, math.Abs(across)-s.Width/2+s.Corner
	return s.Corner - length(max(u, 0), max(v, 0)) - min(max(u, v), 0)
}

func (s *sheet) surface(x, y float64) surface {
	along, across := s.local(x, y)
	u, v := along/s.Width, across/s.Width
	colour := s.Colour
	if s.Printed && s.inside(x, y) > 0.18*s.Width && math.Sin(24*v) > 0 {
		colour = colour.times(1 - 0.8*clamp(4*noise(s.X+14*u, 8*v)))
	}
	bend := 0.15 + 1.5*s.Crumple
	return surface{
		colour: colour, gloss: 0.3, polish: 5, translucency: s.Crumple,
		normal: vector{bend*fractal(s.X+2*u, v) - 0.6*v*s.sin, bend*fractal(2*u, s.Y+v) + 0.6*v*s.cos, 1}.unit(),
	}
}
