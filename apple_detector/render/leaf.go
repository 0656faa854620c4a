package render

import "math"

// Leaf is a pointed, folded, veined leaf that lies at one depth.
type Leaf struct {
	X, Y          float64 // the middle, in pixels
	Length, Width float64 // in pixels
	Angle         float64 // of the tip: radians from +x towards +y
	Curl          float64 // how far the midrib bows, as a fraction of half the length
	Depth         float64 // in metres
	Colour        Colour  // if zero, LeafGreen
	Seed          uint64
}

// LeafGreen is an ordinary leaf's colour.
var LeafGreen = Colour{0.36, 0.52, 0.24}

// blade is a Leaf made ready to draw.
type blade struct {
	Leaf
	cos, sin      float64 // over half the length
	fold, wave    float64
	tiltX, tiltY  float64
	gloss, offset float64
	vein          float64
}

func (l Leaf) layers(Camera) []layer { return []layer{l.layer(newRandom(l.Seed))} }

func (l Leaf) layer(r random) layer {
	if l.Colour == (Colour{}) {
		l.Colour = LeafGreen
	}
	sin, cos := math.Sincos(l.Angle)
	half := l.Length / 2
	b := &blade{
		Leaf: l, cos: cos / half, sin: sin / half, fold: r.between(-0.3, 0.8), wave: r.between(0.02, 0.2),
		tiltX: 0.5 * r.NormFloat64(), tiltY: 0.5*r.NormFloat64() - 0.2, gloss: r.between(0.02, 0.3), offset: r.offset(), vein: r.between(0.05, 0.4),
	}
	across := 0.65*l.Width + math.Abs(l.Curl)*half
	w, h := length(half*cos, across*sin), length(half*sin, across*cos)
	return layer{shape: b, bounds: around(l.X-w, l.Y-h, l.X+w, l.Y+h), depth: l.Depth, throw: l.Length * r.between(0.05, 0.3)}
}

// local returns the place along the midrib, from -1 at the base to 1 at the tip, and the pixels across it.
func (b *blade) local(x, y float64) (along, across float64) {
	x, y = x-b.X, y-b.Y
	along = x*b.cos + y*b.sin
	return along, (y*b.cos - x*b.sin - b.Curl*(1-along*along)) * b.Length / 2
}

func (b *blade) inside(x, y float64) float64 {
	along, across := b.local(x, y)
	// Round at the base and pointed at the tip.
	halfWidth := b.Width / 2 * (1 - along*along)
	if along > -1 && along < 1 {
		halfWidth *= 1 - 0.25*along + 0.3*along*along*clamp(-2*along)
		if math.Abs(across) < 1.5*halfWidth+8 {
			halfWidth *= 1 + b.wave*noise(b.offset+3*along, math.Copysign(2, across))
		}
	}
	return 0.85 * (halfWidth - math.Abs(across))
}

func (b *blade) surface(x, y float64) surface {
	along, across := b.local(x, y)
	side := 2 * across / b.Width
	mottle := noise(b.offset+3*along, 2*side)
	colour, ridge := b.Colour.times(1+0.12*mottle), 0.0
	if b.Length > 24 { // veins are finer than a pixel otherwise
		phase := 3.5*along - 1.8*math.Abs(side) + 0.25*mottle + math.Copysign(0.2, side)
		ridge = phase - math.Floor(phase) - 0.5
		veins := max(clamp(1.2-math.Abs(across)/(0.4+0.012*b.Width)), 0.5*clamp(1-12*math.Abs(ridge)))
		colour = colour.towards(Colour{0.75, 0.82, 0.55}, b.vein*veins)
		ridge *= 1 - 2*math.Abs(ridge)
	}
	u, v := 0.4*along+0.9*ridge+0.25*mottle, 0.5*side-math.Copysign(b.fold, side)
	cos, sin := b.cos*b.Length/2, b.sin*b.Length/2
	normal := vector{b.tiltX + u*cos - v*sin, b.tiltY + u*sin + v*cos, 1}.unit()
	return surface{colour: colour, normal: normal, gloss: b.gloss, polish: 4, bloom: 0.06, translucency: 0.9}
}
