package rim

import (
	"math"

	"orchard/apple_detector/geom"
	"orchard/apple_detector/vision/pyramid"
)

const (
	rays       = 64
	maxSamples = 32 // Along one ray.
)

var directions = geom.Ring(rays)

// edge is a place on a ray where the fruit may end, in input pixels.
type edge struct {
	x, y   float64
	weight float64 // How much it looks like this fruit's rim, from 0 to 1.
	ray    int
}

// findEdges appends, ray by ray, the sub-pixel peaks of colour gradient near the guessed rim.
func findEdges(edges []edge, level *pyramid.Level, guess *Guess) []edge {
	const (
		finestStep  = 0.7 // Pixels.
		leastWeight = 0.01
	)
	c := level.FromInput(guess.Circle)
	reach := max(2.5, min(0.24, 0.1+2*guess.Stddev/guess.Radius)*c.Radius)
	step := max(finestStep, 2*reach/(maxSamples-5))
	half := int(reach/step) + 2
	var (
		colours [maxSamples][3]float32
		changes [maxSamples]float64
	)
	for ray, d := range directions {
		if guess.isHidden(d) {
			continue
		}
		for i := range 2*half + 1 {
			t := c.Radius + float64(i-half)*step
			colours[i] = level.Colour(c.X+t*d.X, c.Y+t*d.Y)
		}
		for i := 1; i < 2*half; i++ {
			changes[i] = difference(colours[i-1], colours[i+1])
		}
		for i := 2; i < 2*half-1; i++ {
			before, change, after := changes[i-1], changes[i], changes[i+1]
			if change <= before || change < after {
				continue
			}
			t := c.Radius + (float64(i-half)+(after-before)/(2*(2*change-before-after)))*step // The parabola's top.
			x, y := c.X+t*d.X, c.Y+t*d.Y
			if x < 1 || y < 1 || x > float64(level.Width-2) || y > float64(level.Height-2) {
				continue
			}
			at := level.ToInput(geom.Circle{X: x, Y: y})
			// Edges in shade are faint, so contrast is taken against the brightness.
			inner := colours[i-1]
			weight := guess.endsAt(at.X, at.Y, d) * outweighs(change, 6+0.1*float64(inner[0]+inner[1]+inner[2]))
			if weight < leastWeight {
				continue
			}
			// A rim runs across the ray; the edge of a leaf or a shadow seldom does.
			sideways := difference(level.Colour(x-step*d.Y, y+step*d.X), level.Colour(x+step*d.Y, y-step*d.X))
			edges = append(edges, edge{at.X, at.Y, weight * outweighs(change, 2*sideways), ray})
		}
	}
	return edges
}

// isHidden says whether, in a direction, even what lies well within the rim is not the fruit.
func (g *Guess) isHidden(d geom.Offset) bool {
	const unlikely = -2
	logit := func(radii float64) float64 { return g.Mask.Logit(g.X+radii*g.Radius*d.X, g.Y+radii*g.Radius*d.Y) }
	return logit(0.78) < unlikely && logit(0.92) < unlikely
}

// endsAt returns the chance that the fruit is on the inner side of a place, and not on the outer.
func (g *Guess) endsAt(x, y float64, d geom.Offset) float64 {
	// Much flatter than the logistic curve: the mask is coarse, and the edges should decide.
	chance := func(logit float64) float64 { return 0.5 + 0.5*logit/math.Sqrt(19+logit*logit) }
	side := 0.12 * g.Radius
	return chance(g.Mask.Logit(x-side*d.X, y-side*d.Y)) * chance(-g.Mask.Logit(x+side*d.X, y+side*d.Y))
}

// difference counts a change of brightness for less than one of hue, since shadows make it too.
func difference(a, b [3]float32) float64 {
	const discount = 0.7
	blue, green, red := a[0]-b[0], a[1]-b[1], a[2]-b[2]
	sum := blue + green + red
	return math.Sqrt(float64(blue*blue + green*green + red*red - discount*sum*sum/3))
}

// outweighs goes smoothly from 0 to 1 as a passes b.
func outweighs(a, b float64) float64 { return a * a / (a*a + b*b) }
