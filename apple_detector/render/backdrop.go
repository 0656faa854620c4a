package render

import "math"

// Backdrop is what lies behind every thing: a wall of foliage, with sky above and soil below.
type Backdrop struct {
	Transparent bool    // draw none
	Depth       float64 // of foliage and soil, in metres
	LeafLength  float64 // in pixels; 0 gives a smooth wash of foliage
	Colour      Colour  // of the foliage; if zero, LeafGreen
	Sky, Soil   float64 // about how much of the picture's height each takes, 0 to 1
	Cloud       float64 // 0 is a blue sky, 1 a white one
	Blur        float64 // defocus, in pixels
}

func (b Backdrop) draw(c *canvas, seed uint64) {
	if b.Transparent {
		return
	}
	if b.Colour == (Colour{}) {
		b.Colour = LeafGreen
	}
	r := newRandom(seed ^ 0xbac)
	width, height := float64(c.bounds.Dx()), float64(c.bounds.Dy())
	offset, clump := r.offset(), max(2*b.LeafLength, height/6)
	// opening is positive where foliage leaves a band of the given share, starting at level 0, uncovered.
	opening := func(share, level, x, y float64) float64 {
		if share == 0 {
			return -1
		}
		return share - level + 0.45*fractal(offset+x/clump, y/clump)
	}

	if b.LeafLength > 0 {
		count := 4.5 * (width + b.LeafLength) * (height + b.LeafLength) / (b.LeafLength * b.LeafLength)
		for i := range int(count) {
			x, y := r.between(-b.LeafLength/2, width+b.LeafLength/2), r.between(-b.LeafLength/2, height+b.LeafLength/2)
			if max(opening(b.Sky, y/height, x, y), opening(b.Soil, 1-y/height, x, y)) > 0.1*r.Float64() {
				continue
			}
			leaf := r.leaf(x, y, b.LeafLength, b.Depth, b.Colour)
			// Less light reaches the inside of the tree.
			leaf.Colour = leaf.Colour.times(1.05 - 0.5*float64(i)/count + 0.25*noise(x/clump, offset+y/clump))
			l := leaf.layer(r)
			l.owner, l.blur = OwnerBackdrop, b.Blur
			c.draw(l)
		}
	}

	ground := r.blend(Colour{0.5, 0.4, 0.28}, Colour{0.62, 0.55, 0.4}, Colour{0.4, 0.55, 0.22}, Colour{0.55, 0.38, 0.26})
	gloom, grain := r.between(0.25, 0.7), max(3, 2*b.Blur, b.LeafLength/3)
	if b.LeafLength == 0 {
		gloom, grain = 0.85, max(grain, height/8)
	}
	light := math.Sqrt(0.8*c.lamp.Sky + 0.5*c.lamp.Sun)
	c.each(c.bounds, func(px, py, i int) {
		x, y := float64(px), float64(py)
		detail := fractal(x/grain, offset+y/grain)
		colour, depth := b.Colour.times(gloom*(1+0.6*detail)), b.Depth
		if soil := clamp(20 * opening(b.Soil, 1-y/height, x, y)); soil > 0 {
			colour = colour.towards(ground.times(1+0.25*detail+0.3*noise(x, y)/(1+b.Blur)), soil)
		}
		colour = colour.times(light)
		if sky := clamp(30 / (1 + b.Blur/4) * (opening(b.Sky, y/height, x, y) + 0.08*detail + 0.05)); sky > 0 {
			cloud := clamp(b.Cloud + 0.25*y/height + 0.3*noise(offset+2*x/height, 4*y/height))
			colour = colour.towards(Colour{0.5, 0.72, 1}.towards(Colour{1, 1, 1}, cloud), sky)
			if sky > 0.5 {
				depth = 0
			}
		}
		c.paint(i, c.lamp.expose(colour.R*colour.R, colour.G*colour.G, colour.B*colour.B), 1, OwnerBackdrop, depth)
	})
}
