package overlapped

import (
	"cmp"
	"math"
	"slices"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/vision/circlefit"
)

// A circle's rim is judged in this many equal sectors, or fewer if it is small.
const maxSectors = 64

// candidate is a circle in a region, with the evidence for it.
type candidate struct {
	fit      circlefit.Fit
	evidence float64 // its support over the support that it needs
	area     float64 // the fruit-coloured pixels that it alone explains
}

func (m candidate) score() float64 {
	odds := m.evidence * m.evidence * m.evidence
	return odds / (1 + odds)
}

// rebuilder turns the circles that arcs suggest into fruit.
type rebuilder struct {
	settings.Overlapped
	region *region
	edges  *edgeMap

	fitter     circlefit.Fitter
	sectors    []*edge // for each sector, the edge nearest to the circle last gathered
	points     []circlefit.Point
	candidates []candidate
	accepted   []candidate
	near       []geom.Circle // the accepted circles that can touch the one being measured
}

// rebuild appends a region's fruit.
// The best-supported circle goes first, which is the front fruit's whole
// contour. It claims its edges, and the fruit behind are rebuilt from the rest.
func (b *rebuilder) rebuild(fruits []fruit.Fruit, circles []geom.Circle, minRadius, maxRadius float64) []fruit.Fruit {
	const least = 0.5 // weaker circles score about 0.1, and are not worth the time
	b.candidates, b.accepted = b.candidates[:0], b.accepted[:0]
	measure := func(c geom.Circle, rounds int) (candidate, bool) {
		m, ok := b.measure(c, rounds)
		return m, ok && m.evidence >= least && m.fit.Radius >= minRadius && m.fit.Radius <= maxRadius
	}
	for _, c := range circles {
		if m, ok := measure(c, 2); ok {
			b.candidates = append(b.candidates, m)
		}
	}
	byEvidence := func(a, b candidate) int { return cmp.Compare(a.evidence, b.evidence) }
	slices.SortStableFunc(b.candidates, byEvidence)
	for len(b.candidates) > 0 {
		last := len(b.candidates) - 1
		old := b.candidates[last]
		b.candidates = b.candidates[:last]
		m, ok := measure(old.fit.Circle, 1)
		if !ok {
			continue
		}
		// One that has lost edges to an accepted circle waits for its new turn.
		if turn, _ := slices.BinarySearchFunc(b.candidates, m, byEvidence); turn < last && m.evidence < 0.95*old.evidence {
			b.candidates = slices.Insert(b.candidates, turn, m)
			continue
		}
		fruits, b.accepted = append(fruits, b.fruit(m)), append(b.accepted, m)
		b.eachEdge(m.fit.Circle, func(e *edge, _ float64) { e.claimed = true })
	}
	return fruits
}

func (b *rebuilder) band(c geom.Circle) float64 { return max(1, b.RimBand*c.Radius) }

// eachEdge visits the unclaimed edges that run along a circle, with their distance from it.
func (b *rebuilder) eachEdge(c geom.Circle, visit func(e *edge, distance float64)) {
	const aligned = 0.92 // the cosine of 23°
	band := b.band(c)
	outer := c.Radius + band + 1
	for y := max(0, int(c.Y-outer)); y <= min(int(c.Y+outer), b.edges.pixels.Height-1); y++ {
		row := b.edges.row(y, int(c.X-outer), int(c.X+outer))
		for i := range row {
			e := &row[i]
			d := c.Distance(e.x, e.y)
			if e.claimed || math.Abs(d-c.Radius) > band {
				continue
			}
			// Between two fruit either may be the brighter, but an outline has its fruit inside.
			if inwards := ((c.X-e.x)*e.nx + (c.Y-e.y)*e.ny) / d; inwards > aligned || !e.outline && inwards < -aligned {
				visit(e, math.Abs(d-c.Radius))
			}
		}
	}
}

// gather fills sectors and points with the rim of a circle.
func (b *rebuilder) gather(c geom.Circle) {
	n := min(maxSectors, int(4*c.Radius)) &^ 3
	b.sectors = append(b.sectors[:0], make([]*edge, max(n, 4))...)
	n = len(b.sectors)
	var nearest [maxSectors]float64
	b.eachEdge(c, func(e *edge, distance float64) {
		i := int((math.Atan2(e.y-c.Y, e.x-c.X)/(2*math.Pi)+1)*float64(n)) % n
		if b.sectors[i] == nil || distance < nearest[i] {
			b.sectors[i], nearest[i] = e, distance
		}
	})
	b.points = b.points[:0]
	for i, e := range b.sectors {
		// A lone edge only crosses the circle.
		if e != nil && b.sectors[(i+1)%n] == nil && b.sectors[(i+n-1)%n] == nil {
			b.sectors[i] = nil
		} else if e != nil {
			b.points = append(b.points, circlefit.Point{X: e.x, Y: e.y, Weight: 1})
		}
	}
}

// measure fits a circle to the edges near c (Eq. 21-23), and weighs it.
func (b *rebuilder) measure(c geom.Circle, rounds int) (m candidate, ok bool) {
	b.near = b.near[:0]
	for i := range b.accepted {
		if o := b.accepted[i].fit.Circle; c.Distance(o.X, o.Y) < 1.2*c.Radius+o.Radius {
			b.near = append(b.near, o)
		}
	}
	if free, _ := b.interior(c); free < 0.7*b.MinFreeShare {
		return m, false
	}
	b.fitter.Tuning, b.fitter.MinClip, b.fitter.Iterations = b.TukeyTuning, 0.5, 4
	for range rounds {
		if b.gather(c); 6*len(b.points) < len(b.sectors) {
			return m, false
		}
		if m.fit, ok = b.fitter.Fit(b.points, c); !ok || m.fit.Radius > 2*c.Radius {
			return m, false
		}
		c = m.fit.Circle
	}
	return m, b.weigh(&m)
}

// fruit describes the circle last measured, in input pixels.
func (b *rebuilder) fruit(m candidate) fruit.Fruit {
	f := fruit.Fruit{Circle: b.region.toInput(m.fit.Circle), Score: m.score(), Contour: make([]geom.Pixel, 0, len(b.points))}
	for _, p := range b.points {
		at := b.region.toInput(geom.Circle{X: p.X, Y: p.Y})
		f.Contour = append(f.Contour, geom.Pixel{X: float32(at.X), Y: float32(at.Y)})
	}
	// The fit's covariance takes errors to be independent, but a rim's come in
	// stretches; a colour threshold shifts the whole outline; and no fruit is quite round.
	const stretch, shift, unround = 25, 0.3, 0.01
	systematic := math.Hypot(shift, unround*m.fit.Radius)
	deviation := func(i int) float64 {
		return math.Sqrt(stretch*m.fit.Covariance[i][i]+systematic*systematic) / b.region.level.Scale()
	}
	f.XStddev, f.YStddev, f.RadiusStddev = deviation(0), deviation(1), deviation(2)
	return f
}
