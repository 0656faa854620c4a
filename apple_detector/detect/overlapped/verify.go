package overlapped

import (
	"math"
	"slices"

	"orchard/apple_detector/geom"
)

func (b *rebuilder) covered(x, y float64) bool {
	return slices.ContainsFunc(b.near, func(o geom.Circle) bool { return o.Distance(x, y) < o.Radius })
}

// interior samples a disk. Of the part that is in the frame, it returns the share that is
// fruit-coloured and outside accepted circles, and that share's mean a*.
func (b *rebuilder) interior(c geom.Circle) (free, redness float64) {
	const steps = 5 // along a radius
	r, colours, seen := b.region, binColours(), 0.0
	for j := -steps; j < steps; j++ {
		for i := -steps; i < steps; i++ {
			u, v := (float64(i)+0.5)/steps, (float64(j)+0.5)/steps
			x, y := c.X+u*c.Radius, c.Y+v*c.Radius
			if u*u+v*v > 0.95 || !r.inFrame(x, y) {
				continue
			}
			if seen++; r.contains(x, y) && !b.covered(x, y) {
				free++
				redness += float64(colours[binOf(r.picture.Pix[3*r.index(x, y):])][1])
			}
		}
	}
	return free / max(seen, 1), redness / max(free, 1)
}

// weigh sets the evidence for the circle last gathered, and reports whether it can be a fruit at all.
func (b *rebuilder) weigh(m *candidate) bool {
	c := m.fit.Circle
	free, redness := b.interior(c)
	var outline, inner, open, spill float64
	n := float64(len(b.sectors))
	for i, e := range b.sectors {
		sin, cos := math.Sincos((float64(i) + 0.5) * 2 * math.Pi / n)
		x, y := c.X+cos*c.Radius, c.Y+sin*c.Radius
		switch {
		case e != nil && e.outline:
			outline++
		case e != nil:
			inner++
		case !b.region.inFrame(x, y) || b.covered(x, y):
			continue
		case b.region.contains(x+0.15*cos*c.Radius, y+0.15*sin*c.Radius):
			spill++
		}
		open++
	}
	// An edge inside the region may be a streak, and colour that spills over the
	// circle speaks against it. Rim that cannot be seen is half excused.
	support := (outline + 0.7*inner - 0.5*spill) / ((open + n) / 2) * math.Sqrt(free) * min(1, b.turning(c)/0.9)
	m.evidence = support / b.needed(c, redness)
	m.area = free * math.Pi * c.Radius * c.Radius
	return free >= b.MinFreeShare
}

// needed returns the support at which a circle is as likely a fruit as not.
func (b *rebuilder) needed(c geom.Circle, redness float64) float64 {
	const leafy = -10 // an a* that says nothing for a fruit
	small := max(1, b.SureRadius*b.region.level.Scale()/c.Radius)
	pale := max(1, (b.SureRedness-leafy)/max(1, redness-leafy))
	return min(b.MostSupport, b.LeastSupport*small*small*small*math.Pow(pale, 1.3))
}

// turning returns how fast the gathered edges turn, over how fast the circle does.
// It is 0 where a circle merely touches the straight sides of a tag or a post.
func (b *rebuilder) turning(c geom.Circle) float64 {
	var edges, circle float64
	for i, e := range b.sectors {
		if next := b.sectors[(i+1)%len(b.sectors)]; e != nil && next != nil {
			edges += (e.nx*next.ny - e.ny*next.nx) * math.Copysign(1, e.nx*next.nx+e.ny*next.ny)
			circle += ((e.x-c.X)*(next.y-c.Y) - (e.y-c.Y)*(next.x-c.X)) / (c.Radius * c.Radius)
		}
	}
	return max(0, edges) / max(circle, 1e-9)
}
