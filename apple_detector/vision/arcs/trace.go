// Package arcs cuts thinned edges into arcs, and groups the arcs that belong to one circle.
package arcs

import (
	"math"
	"math/bits"
	"slices"

	"orchard/apple_detector/geom"
	"orchard/apple_detector/vision/circlefit"
	"orchard/apple_detector/vision/mask"
)

// Arc is an unbranched run of edge pixels, in order.
type Arc struct {
	Points []circlefit.Point
	Circle geom.Circle // through the points; zero if they are in a line
}

// Options say what counts as an arc, in pixels.
type Options struct {
	MinLength int // at least 3
	// Tolerance is the greatest root mean square distance of an arc, or of a
	// group, from its circle. Edges that exceed it are cut at their corners.
	Tolerance            float64
	MinRadius, MaxRadius float64 // of a group's circle
}

// Finder keeps its buffers between calls, so a result is valid until the same
// method is next called. The zero value is ready.
type Finder struct {
	set, junctions []int
	points, joined []circlefit.Point
	arcs           []Arc
	circles        []geom.Circle
}

// CutJunctions clears each Y-junction, a pixel with three or more neighbours,
// and those neighbours. The mask's border must be clear.
func (f *Finder) CutJunctions(m mask.Mask) {
	f.junctions = slices.DeleteFunc(m.AppendSet(f.junctions[:0]), func(i int) bool { return bits.OnesCount8(m.Neighbours(i)) < 3 })
	for _, i := range f.junctions {
		m.Pix[i] = 0
		for _, step := range m.Steps() {
			m.Pix[i+step] = 0
		}
	}
}

// Trace returns the arcs of a mask whose junctions are cut, and clears it.
func (f *Finder) Trace(m mask.Mask, o Options) []Arc {
	f.set = m.AppendSet(f.set[:0])
	f.points, f.arcs = slices.Grow(f.points[:0], len(f.set)), f.arcs[:0]
	steps := m.Steps()
	follow := func(i int) {
		for next := m.Neighbours(i); next != 0; next = m.Neighbours(i) {
			i += steps[bits.TrailingZeros8(next)]
			m.Pix[i] = 0
			f.points = append(f.points, circlefit.Point{X: float64(i % m.Width), Y: float64(i / m.Width), Weight: 1})
		}
	}
	for _, i := range f.set {
		if m.Pix[i] == 0 {
			continue
		}
		start := len(f.points)
		m.Pix[i] = 0
		f.points = append(f.points, circlefit.Point{X: float64(i % m.Width), Y: float64(i / m.Width), Weight: 1})
		follow(i)
		slices.Reverse(f.points[start:])
		follow(i)
		f.split(f.points[start:], o)
	}
	return f.arcs
}

// split cuts a line at its sharpest corner until each piece is an arc. A leaf
// across a rim makes a corner, and so do two rims whose shared edge is too faint to see.
func (f *Finder) split(line []circlefit.Point, o Options) {
	if len(line) < o.MinLength {
		return
	}
	c, curved := circlefit.Algebraic(line)
	if !curved {
		c = geom.Circle{}
	}
	if !curved || residual(line, c) <= o.Tolerance {
		f.arcs = append(f.arcs, Arc{line, c})
		return
	}
	const reach = 4 // the pixels on each side over which a direction is taken
	corner, sharpest := len(line)/2, 1.0
	for i := reach; i < len(line)-reach; i++ {
		ax, ay, bx, by := line[i].X-line[i-reach].X, line[i].Y-line[i-reach].Y, line[i+reach].X-line[i].X, line[i+reach].Y-line[i].Y
		if cosine := (ax*bx + ay*by) / math.Sqrt((ax*ax+ay*ay)*(bx*bx+by*by)); cosine < sharpest {
			corner, sharpest = i, cosine
		}
	}
	f.split(line[:corner], o)
	f.split(line[corner+1:], o)
}

// residual returns the root mean square distance of the points from the circle.
func residual(points []circlefit.Point, c geom.Circle) float64 {
	sum := 0.0
	for _, p := range points {
		d := c.Distance(p.X, p.Y) - c.Radius
		sum += d * d
	}
	return math.Sqrt(sum / float64(len(points)))
}
