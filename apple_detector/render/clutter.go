package render

import (
	"math"

	"orchard/apple_detector/geom"
)

// Colours of things that people leave in orchards, most of them an apple's too.
var (
	signalColours = []Colour{{0.9, 0.12, 0.12}, {0.95, 0.2, 0.25}, {1, 0.42, 0.12}, {0.75, 0.12, 0.14}, {1, 0.35, 0.5}}
	tagColours    = []Colour{{0.9, 0.15, 0.15}, {1, 0.5, 0.15}, {0.95, 0.85, 0.2}, {0.95, 0.95, 0.92}, {0.55, 0.78, 0.35}, {0.2, 0.4, 0.85}}
	postColours   = []Colour{{0.55, 0.26, 0.2}, {0.62, 0.34, 0.28}, {0.75, 0.74, 0.7}, {0.55, 0.47, 0.36}}
	steel         = Colour{0.66, 0.68, 0.7}
	rubber        = Colour{0.16, 0.16, 0.18}
)

// site is a place and a direction, with a fruit's radius as the unit of length.
type site struct{ x, y, angle, unit, depth float64 }

func (s site) at(along, across float64) (x, y float64) {
	sin, cos := math.Sincos(s.angle)
	return s.x + s.unit*(along*cos-across*sin), s.y + s.unit*(along*sin+across*cos)
}

func (s site) pixel(along, across float64) geom.Pixel { return pixelAt(s.at(along, across)) }

func (s site) plate(along, across, length, width float64, colour Colour) Plate {
	x, y := s.at(along, across)
	return Plate{X: x, Y: y, Length: length * s.unit, Width: width * s.unit, Angle: s.angle, Corner: 0.12 * min(length, width) * s.unit, Depth: s.depth, Colour: colour}
}

// pole returns a straight rod that crosses the whole picture, just behind the site.
func (g *grower) pole(s site, radius float64, colour Colour, roughness float64) Branch {
	pieces := 1 + int(min(12, g.width/(4*radius*s.unit))) // short pieces have tight bounds
	b := Branch{Radius: max(0.5, radius*s.unit), Depth: s.depth + 0.01, Colour: colour, Roughness: roughness}
	for i := -pieces; i <= pieces; i++ {
		b.Path = append(b.Path, s.pixel(float64(i)/float64(pieces)*length(g.width, g.height)/s.unit, 0))
	}
	return b
}

func (g *grower) addClutter() {
	for range 2 + g.IntN(2+int(min(8, g.width/g.radius/4))) {
		s := site{g.between(0, g.width), g.between(0, g.height), g.angle(), g.radius * g.logBetween(0.6, 1.4), g.behindFruit() - 0.04}
		if g.chance(0.25 * g.Leaves) {
			s.depth = g.beforeFruit()
		}
		g.things = append(g.things, pick(g.random, g.tape, g.tape, g.tape, g.tag, g.tag, g.post, g.wire, g.trunk, g.trunk, g.tool, g.gripper)(s)...)
	}
}

func (g *grower) tape(s site) []Thing {
	colour, girth := g.blend(signalColours...), g.between(0.2, 0.8)
	g.addBranch(s.x, s.y, 8*s.unit, 0.6*girth*s.unit, s.depth+0.01)
	wrap := s.plate(0, 0, g.between(0.6, 2), 2*girth, colour)
	wrap.Crumple = g.between(0.1, 0.6)
	things := []Thing{wrap}
	for range g.IntN(3) {
		s.angle = math.Pi/2 + g.between(-1, 1)
		l := g.between(1, 4)
		tail := s.plate(l/2, 0, l, g.between(0.3, 0.8), colour)
		tail.Crumple = g.between(0.5, 1)
		things = append(things, tail)
	}
	return things
}

func (g *grower) tag(s site) []Thing {
	tag := s.plate(0, 0, g.between(1.4, 3), g.between(0.9, 1.8), g.vary(pick(g.random, tagColours...), 0.1))
	tag.Printed, tag.Crumple = g.chance(0.6), g.between(0, 0.15)
	return []Thing{tag, Branch{Path: []geom.Pixel{s.pixel(0, 0), s.pixel(2.5, 0)}, Radius: max(0.5, 0.03*s.unit), Depth: s.depth + 0.005, Colour: steel}}
}

func (g *grower) post(s site) []Thing {
	s.angle, s.depth = math.Pi/2+g.between(-0.12, 0.12), g.behindFruit()
	return []Thing{g.pole(s, g.between(0.4, 1.1), g.vary(pick(g.random, postColours...), 0.15), g.between(0, 0.3))}
}

func (g *grower) wire(s site) []Thing {
	s.angle = g.between(-0.2, 0.2)
	return []Thing{g.pole(s, g.between(0.02, 0.12), pick(g.random, steel, steel, rubber), 0)}
}

func (g *grower) trunk(s site) []Thing {
	s.angle, s.depth = math.Pi/2+g.between(-0.5, 0.5), g.behindFruit()
	girth := g.between(0.7, 1.6)
	things := []Thing{g.pole(s, girth, g.bark, 1)}
	for i := range 1 + g.IntN(3) {
		x, y := s.at(3*float64(i)*g.between(-1, 1), girth*g.between(-0.7, 0.7))
		colour := g.vary(g.bark.towards(Colour{0.62, 0.34, 0.22}, g.Float64()), 0.2)
		things = append(things, Knot{geom.Circle{X: x, Y: y, Radius: s.unit * g.between(0.5, 1.1)}, s.depth, colour, g.chance(0.35)})
	}
	return things
}

// tool is a pair of shears.
func (g *grower) tool(s site) []Thing {
	colour, open := g.blend(signalColours...), g.between(0.4, 1.1)
	things := []Thing{s.plate(-0.8, 0, 2, 0.6, steel)}
	for _, side := range []float64{-open, open} {
		path := []geom.Pixel{s.pixel(0, 0), s.pixel(1.2, 0.7*side), s.pixel(2.6, side), s.pixel(3.8, 0.9*side)}
		things = append(things, Branch{Path: path, Radius: s.unit * g.between(0.22, 0.4), Depth: s.depth + 0.002, Colour: colour})
	}
	return things
}

func (g *grower) gripper(s site) []Thing {
	colour, gap := pick(g.random, rubber, rubber, steel, pick(g.random, tagColours...)), g.between(1, 1.6)
	things := []Thing{s.plate(3.2, 0, 1.4, 2*gap+0.8, pick(g.random, rubber, steel))}
	for _, side := range []float64{-gap, gap} {
		finger := s.plate(1.2, side, 3.6, g.between(0.4, 0.7), colour)
		finger.Corner = finger.Width * g.between(0.1, 0.5)
		things = append(things, finger)
	}
	return things
}
