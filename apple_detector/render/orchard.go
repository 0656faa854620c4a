package render

import (
	"math"

	"orchard/apple_detector/geom"
)

// The values of Orchard.Kind.
const (
	KindRipe  = "ripe"
	KindRed   = "red" // ripe, but never mostly yellow
	KindYoung = "young"
	KindAny   = "any" // each scene is ripe or young
)

// The values of Orchard.Layout.
const (
	LayoutMixed    = "mixed"    // single fruit, pairs and clusters, some cut by the frame
	LayoutSingle   = "single"   // one fruit, wholly in the frame if it fits
	LayoutPair     = "pair"     // two fruit, the first hiding up to half of the second
	LayoutClusters = "clusters" // tight clusters with heavy overlap
	LayoutEdge     = "edge"     // fruit of which the frame cuts off up to half
	LayoutEmpty    = "empty"    // no fruit
)

// Orchard describes a family of random scenes.
type Orchard struct {
	Width, Height        int
	MinRadius, MaxRadius float64 // in pixels; a scene's typical radius is log-uniform between them
	Kind, Layout         string  // if empty, ripe and mixed
	Leaves               float64 // how leafy it is in front of the fruit: 0 hides none, 1 is usual
	Round                bool    // every outline is an exact circle
	Clutter              bool    // add tape, tags, posts, knots, tools and grippers
	Cutout               bool    // leave out the backdrop, and the leaves far from fruit
}

// grower holds what the things of one random scene have in common.
type grower struct {
	Orchard
	random
	things        []Thing
	fruit         []geom.Circle
	width, height float64
	radius        float64 // of a typical fruit
	varieties     []Variety
	foliage, bark Colour
}

// Depths in a random scene, in metres.
const (
	nearest       = 0.7
	fruitNearest  = 0.9
	fruitFurthest = 1.1
	furthest      = 1.4
)

// Scene returns the family's member for a seed.
func (o Orchard) Scene(seed uint64) Scene {
	r := newRandom(seed)
	g := grower{Orchard: o, random: r, width: float64(o.Width), height: float64(o.Height), radius: r.logBetween(o.MinRadius, o.MaxRadius)}
	g.foliage = r.vary(r.blend(LeafGreen, Colour{0.5, 0.63, 0.26}, Colour{0.42, 0.58, 0.42}, Colour{0.26, 0.43, 0.22}, Colour{0.58, 0.68, 0.46}), 0.1)
	g.bark = r.blend(Bark, Colour{0.52, 0.48, 0.43}, Colour{0.48, 0.3, 0.22}, Colour{0.3, 0.26, 0.2})
	g.varieties = pick(r, []Variety{Red}, []Variety{Red}, []Variety{Red, Striped}, []Variety{Red, Striped, Blushed}, []Variety{Striped, Blushed}, []Variety{Blushed, Blushed, Yellow})
	if o.Kind == KindRed {
		g.varieties = []Variety{Red, Red, Striped}
	}
	if o.Kind == KindYoung || o.Kind == KindAny && r.chance(0.5) {
		g.varieties = pick(r, []Variety{Green}, []Variety{Green, Fruitlet}, []Variety{Fruitlet})
	}

	g.growFruit()
	if !o.Cutout {
		g.growCanopy()
	}
	if o.Clutter {
		g.addClutter()
	}
	backdrop := Backdrop{
		Transparent: o.Cutout, Depth: 1.5, Colour: r.vary(g.foliage, 0.15), LeafLength: max(12, g.radius*r.between(0.6, 1.8)),
		Sky: max(0, r.between(-0.5, 0.7)), Soil: max(0, r.between(-0.9, 0.4)), Cloud: r.between(-0.2, 1.3), Blur: g.radius * max(0, r.between(-0.06, 0.12)),
	}
	return Scene{Width: o.Width, Height: o.Height, Light: r.light(g.radius), Backdrop: backdrop, Things: g.things, Noise: r.between(0, 2.5), Seed: r.Uint64()}
}

func (g *grower) growFruit() {
	middle := func() geom.Circle {
		slack := func(size float64) float64 { return size/2 + g.between(-1, 1)*max(0, size/2-3.3*g.radius) }
		return geom.Circle{X: slack(g.width), Y: slack(g.height), Radius: g.radius}
	}
	switch g.Layout {
	case LayoutEmpty:
	case LayoutSingle:
		g.addFruit(middle(), 1)
	case LayoutPair:
		front := middle()
		back := g.behind(front, g.nextRadius(), g.between(0.05, 0.5))
		dx, dy := (front.X-back.X)/2, (front.Y-back.Y)/2
		front.X, front.Y, back.X, back.Y = front.X+dx, front.Y+dy, back.X+dx, back.Y+dy
		g.addFruit(front, 0.96)
		g.addFruit(back, 1.04)
	default:
		room := g.width * g.height / (g.radius * g.radius)
		for range 1 + int(min(room/40, math.Sqrt(room)/2.2)*g.between(0.5, 1.3)) {
			g.growCluster()
		}
	}
}

func (g *grower) nextRadius() float64 {
	return max(g.MinRadius, min(g.MaxRadius, g.radius*g.logBetween(0.8, 1.25)))
}

func (g *grower) growCluster() {
	first := geom.Circle{X: g.between(0, g.width), Y: g.between(0, g.height), Radius: g.nextRadius()}
	if len(g.fruit) == 0 { // so that a close-up is not all edge
		first.X, first.Y = g.width*g.between(0.2, 0.8), g.height*g.between(0.2, 0.8)
	}
	size, deepest := pick(g.random, 1, 1, 1, 2, 2, 3, 4), 0.5
	switch g.Layout {
	case LayoutClusters:
		size, deepest = 3+g.IntN(4), 0.7
	case LayoutEdge:
		size = 1
		in := first.Radius * g.between(0, 0.9)
		if g.chance(0.5) {
			first.X = pick(g.random, in, g.width-1-in)
		} else {
			first.Y = pick(g.random, in, g.height-1-in)
		}
	}
	start, depth := len(g.fruit), g.between(fruitNearest, 1)
	for try, next := 0, first; try < 4*size && len(g.fruit) < start+size; try++ {
		if g.hasRoom(next, deepest) {
			g.addFruit(next, depth)
			depth = min(depth+g.between(0.01, 0.04), fruitFurthest+0.001*float64(try))
		} else if try == 0 {
			return
		}
		next = g.behind(pick(g.random, g.fruit[start:]...), g.nextRadius(), g.between(0.01, deepest))
	}
}

// hasRoom reports whether c shares at most the given part of the smaller disk with each fruit so far.
func (g *grower) hasRoom(c geom.Circle, share float64) bool {
	for _, o := range g.fruit {
		if r := min(c.Radius, o.Radius); c.Overlap(o) > share*math.Pi*r*r {
			return false
		}
	}
	return true
}

// behind returns a circle of which front covers the given share.
func (g *grower) behind(front geom.Circle, radius, share float64) geom.Circle {
	sin, cos := math.Sincos(g.angle())
	var c geom.Circle
	for near, far := 0.0, front.Radius+radius; far-near > 1e-3; {
		d := (near + far) / 2
		c = geom.Circle{X: front.X + d*cos, Y: front.Y + d*sin, Radius: radius}
		if c.Overlap(front) > share*math.Pi*radius*radius {
			near = d
		} else {
			far = d
		}
	}
	return c
}

// addFruit adds a fruit with the leaves and the twig near it.
func (g *grower) addFruit(c geom.Circle, depth float64) {
	f := Fruit{Circle: c, Depth: depth, Variety: pick(g.random, g.varieties...), Stem: g.chance(0.6), Seed: g.Uint64()}
	if !g.Round && g.chance(0.7) {
		f.Oblate, f.Lumpy = g.between(-0.03, 0.09)*g.Float64(), g.between(0, 0.03)
	}
	g.things, g.fruit = append(g.things, f), append(g.fruit, c)

	leafAt := func(near, far, depth float64) {
		angle, d := g.angle(), c.Radius*g.between(near, far)
		g.things = append(g.things, g.leaf(c.X+d*math.Cos(angle), c.Y+d*math.Sin(angle), g.leafLength(), depth, g.foliage))
	}
	for range g.IntN(4) {
		leafAt(0.9, 2, g.behindFruit())
	}
	for range int(g.Leaves*g.between(0, 2.2) + 0.15) {
		leafAt(0.8, 1.7, g.beforeFruit())
	}
	if g.chance(0.1 * g.Leaves) {
		g.addBranch(c.X+c.Radius*g.between(-1, 1), c.Y+c.Radius*g.between(-1, 1), 7*c.Radius, c.Radius*g.between(0.04, 0.2), g.beforeFruit())
	} else if g.chance(0.4) {
		g.addBranch(c.X, c.Y-1.3*c.Radius, 6*c.Radius, c.Radius*g.between(0.06, 0.2), g.behindFruit())
	}
}

func (g *grower) beforeFruit() float64 { return g.between(nearest, fruitNearest-0.05) }

func (g *grower) behindFruit() float64 { return g.between(fruitFurthest+0.05, furthest) }

func (g *grower) leafLength() float64 {
	if g.varieties[0] == Fruitlet {
		return 3.4 * g.radius
	}
	return 2.3 * g.radius
}

// leaf returns a leaf of about the given length and colour.
func (r random) leaf(x, y, length, depth float64, colour Colour) Leaf {
	switch age := r.Float64(); {
	case age < 0.12: // the downy underside
		colour = colour.towards(Colour{0.72, 0.78, 0.62}, r.between(0.3, 0.8))
	case age < 0.135:
		colour = colour.towards(pick(r, Colour{0.8, 0.74, 0.25}, Colour{0.55, 0.38, 0.2}), r.between(0.4, 1))
	}
	length *= r.between(0.6, 1.3)
	return Leaf{X: x, Y: y, Length: length, Width: length * r.between(0.2, 0.68), Angle: r.angle(), Curl: r.between(-0.3, 0.3), Depth: depth, Colour: r.vary(colour, 0.22), Seed: r.Uint64()}
}

// addBranch adds a crooked branch through (x, y), and returns its path.
func (g *grower) addBranch(x, y, length, radius, depth float64) []geom.Pixel {
	const pieces = 8
	path := make([]geom.Pixel, pieces+1)
	heading := g.angle()
	for _, way := range []int{1, -1} {
		px, py, angle := x, y, heading
		for i := pieces / 2; i >= 0 && i <= pieces; i += way {
			path[i] = pixelAt(px, py)
			step := float64(way) * length / pieces
			px, py, angle = px+step*math.Cos(angle), py+step*math.Sin(angle), angle+g.between(-0.3, 0.3)
		}
	}
	g.things = append(g.things, Branch{Path: path, Radius: max(0.6, radius), Depth: depth, Colour: g.vary(g.bark, 0.2), Roughness: g.between(0.3, 1)})
	return path
}

// growCanopy adds leafy branches all over the picture.
func (g *grower) growCanopy() {
	leaf := g.leafLength()
	for range 1 + int(g.width*g.height/(leaf*leaf)*g.between(0.03, 0.12)) {
		depth := g.behindFruit()
		for _, p := range g.addBranch(g.between(0, g.width), g.between(0, g.height), 7*leaf, g.radius*g.logBetween(0.06, 0.4), depth) {
			for range g.IntN(5) {
				at := max(fruitFurthest+0.05, depth+g.between(-0.08, 0.04))
				if g.chance(0.06 * g.Leaves) {
					at = g.beforeFruit()
				}
				g.things = append(g.things, g.leaf(float64(p.X)+leaf*g.between(-0.6, 0.6), float64(p.Y)+leaf*g.between(-0.6, 0.6), leaf, at, g.foliage))
			}
		}
	}
}
