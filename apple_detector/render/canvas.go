package render

import (
	"cmp"
	"image"
	"math"
	"slices"

	"orchard/apple_detector/frame"
)

// canvas composites layers from front to back, so that hidden pixels are never
// shaded and each layer's shadow is in place before what it falls on is drawn.
type canvas struct {
	Picture
	bounds image.Rectangle
	lamp   lamp
	pixels []pixel
}

type pixel struct {
	r, g, b float32
	covered float32 // the share of the pixel that is drawn
	largest float32 // the owner's share
	shadow  float32 // how much of the sun is blocked
	contact float32 // how much of the sky is blocked by a fruit just in front
}

const opaque = 0.999

// Render draws the scene, whose Width and Height must be positive.
func (s Scene) Render() Picture {
	if s.Camera == (Camera{}) {
		s.Camera = Camera{float64(s.Width), float64(s.Width), float64(s.Width-1) / 2, float64(s.Height-1) / 2}
	}
	if s.Light == (Light{}) {
		s.Light = Daylight
	}
	n := s.Width * s.Height
	c := canvas{
		Picture: Picture{frame.NewImage(s.Width, s.Height), make([]uint8, n), make([]int32, n), make([]float32, n), []Truth{}},
		bounds:  image.Rect(0, 0, s.Width, s.Height),
		lamp:    newLamp(s.Light, s.Seed),
		pixels:  make([]pixel, n),
	}
	for i := range c.Owner {
		c.Owner[i] = OwnerBackdrop
	}

	var layers []layer
	for _, thing := range s.Things {
		for _, l := range thing.layers(s.Camera) {
			l.owner = OwnerOther
			if body, ok := l.shape.(*body); ok {
				l.owner = int32(len(c.Fruit))
				c.Fruit = append(c.Fruit, Truth{Circle: body.circle, Depth: l.depth, HiddenBy: []int{}})
			}
			layers = append(layers, l)
		}
	}
	slices.SortStableFunc(layers, func(a, b layer) int { return cmp.Compare(a.depth, b.depth) })
	for _, l := range layers {
		if l.owner >= 0 {
			c.recordTruth(l)
		}
		c.draw(l)
		c.castShadow(l)
	}
	s.Backdrop.draw(&c, s.Seed)
	c.develop(s.Noise, s.Seed)
	return c.Picture
}

// coverage returns the share of a pixel that the layer fills.
func (l layer) coverage(x, y int) float32 {
	return float32(clamp(0.5 + l.inside(float64(x), float64(y))/(1+l.blur)))
}

// recordTruth measures a fruit against all that is in front of it, just before it is drawn.
func (c *canvas) recordTruth(l layer) {
	truth := &c.Fruit[l.owner]
	var whole, visible float64
	for y := l.bounds.Min.Y; y < l.bounds.Max.Y; y++ {
		for x := l.bounds.Min.X; x < l.bounds.Max.X; x++ {
			share := l.coverage(x, y)
			whole += float64(share)
			if !image.Pt(x, y).In(c.bounds) {
				truth.CutByFrame = truth.CutByFrame || share > 0.5
				continue
			}
			i := y*c.bounds.Dx() + x
			visible += float64(share * (1 - c.pixels[i].covered))
			if front := int(c.Owner[i]); front >= 0 && share > 0.5 && c.pixels[i].largest > 0.5 && !slices.Contains(truth.HiddenBy, front) {
				truth.HiddenBy = append(truth.HiddenBy, front)
			}
		}
	}
	slices.Sort(truth.HiddenBy)
	if whole > 0 {
		truth.VisibleFraction = visible / whole
	}
}

// each visits the pixels of a rectangle that can still be drawn on.
func (c *canvas) each(r image.Rectangle, visit func(x, y, i int)) {
	r = r.Intersect(c.bounds)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x, i := r.Min.X, y*c.bounds.Dx()+r.Min.X; x < r.Max.X; x, i = x+1, i+1 {
			if c.pixels[i].covered < opaque {
				visit(x, y, i)
			}
		}
	}
}

func (c *canvas) draw(l layer) {
	c.each(l.bounds.Inset(-int(l.blur)), func(x, y, i int) {
		share := l.coverage(x, y)
		if share == 0 {
			return
		}
		s, p := l.surface(float64(x), float64(y)), &c.pixels[i]
		c.paint(i, c.lamp.shade(&s, float64(x), float64(y), float64(p.shadow), float64(p.contact)), share, l.owner, l.depth+s.relief)
	})
}

// paint fills a share of what is left of pixel i.
func (c *canvas) paint(i int, colour Colour, share float32, owner int32, depth float64) {
	p := &c.pixels[i]
	share *= 1 - p.covered
	p.r += share * float32(colour.R)
	p.g += share * float32(colour.G)
	p.b += share * float32(colour.B)
	p.covered += share
	if share > p.largest {
		p.largest, c.Owner[i], c.Depth[i] = share, owner, float32(depth)
	}
}

func (c *canvas) castShadow(l layer) {
	if l.throw == 0 {
		return
	}
	dx, dy, penumbra := -c.lamp.sun.x*l.throw, -c.lamp.sun.y*l.throw, 1+c.lamp.Softness*l.throw
	c.each(l.bounds.Add(image.Pt(int(dx), int(dy))).Inset(-int(penumbra/2)), func(x, y, i int) {
		blocked := clamp(0.5 + l.inside(float64(x)-dx, float64(y)-dy)/penumbra)
		c.pixels[i].shadow = max(c.pixels[i].shadow, float32(blocked))
	})
	if l.owner < 0 {
		return
	}
	reach := 0.35 * c.Fruit[l.owner].Radius
	c.each(l.bounds.Inset(-int(reach)), func(x, y, i int) {
		near := clamp(1 + l.inside(float64(x), float64(y))/reach)
		c.pixels[i].contact = max(c.pixels[i].contact, float32(near*near*c.lamp.Contact))
	})
}

// develop turns the layers' sum into bytes, adding the sensor's noise.
func (c *canvas) develop(noise float64, seed uint64) {
	random := newRandom(seed ^ 0x5e)
	for i, p := range c.pixels {
		if c.Alpha[i] = uint8(min(p.covered, 1)*255 + 0.5); c.Alpha[i] == 0 {
			continue
		}
		for channel, v := range [3]float32{p.b, p.g, p.r} {
			level := float64(v / p.covered * 255)
			if noise > 0 {
				level += noise * random.NormFloat64()
			}
			c.Image.Pix[3*i+channel] = uint8(math.Round(255 * clamp(level/255)))
		}
	}
}
