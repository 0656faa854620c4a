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

var directions = func() (d [rays]struct{ x, y float64 }) {
	for i := range d {
		d[i].y, d[i].x = math.Sincos((float64(i) + 0.5) * 2 * math.Pi / rays)
	}
	return d
}()

// edge is a place on a ray where the fruit may end, in input pixels.
type edge struct {
	x, y   float64
	weight float64 // How much it looks like this fruit's rim, from 0 to 1.
	ray    int
}

// findEdges appends, ray by ray, the sub-pixel peaks of colour gradient near the guessed rim.
func findEdges(edges []edge, level *pyramid.Level, guess *Guess) []edge {
	c := level.FromInput(guess.Circle)
	reach := max(2.5, min(T("reachmax", 0.24), T("reach0", 0.1)+T("reachk", 2)*guess.Stddev/guess.Radius)*c.Radius)
	step := max(T("step", 0.7), 2*reach/(maxSamples-5))
	half := int(reach/step) + 2
	side := T("side", 0.12) * guess.Radius
	minlogit, faint, apow, soft := T("minlogit", -2), T("faint", 0.3), T("align", 1), T("soft", 0.4)
	luma := float32(T("luma", 0.7))
	smooth := int(T("smooth", 0))
	minw := T("minw", 0.01)
	var colours [maxSamples][3]float32
	var changes [maxSamples]float64
	for ray, d := range &directions {
		// Where even well inside the circle is not the fruit, the rim is hidden.
		if guess.Mask.Logit(guess.X+0.78*guess.Radius*d.x, guess.Y+0.78*guess.Radius*d.y) < minlogit &&
			guess.Mask.Logit(guess.X+0.92*guess.Radius*d.x, guess.Y+0.92*guess.Radius*d.y) < minlogit {
			continue
		}
		for i := range 2*half + 1 {
			t := c.Radius + float64(i-half)*step
			colours[i] = level.Colour(c.X+t*d.x, c.Y+t*d.y)
		}
		for i := 1; i < 2*half; i++ {
			changes[i] = difference(colours[i-1], colours[i+1], luma)
		}
		for range smooth {
			previous := changes[1]
			changes[2*half] = changes[2*half-1]
			for i := 1; i < 2*half; i++ {
				previous, changes[i] = changes[i], (previous+2*changes[i]+changes[i+1])/4
			}
		}
		for i := 2; i < 2*half-1; i++ {
			before, change, after := changes[i-1], changes[i], changes[i+1]
			if change <= before || change < after {
				continue
			}
			t := c.Radius + (float64(i-half)+(after-before)/(2*(2*change-before-after)))*step
			x, y := c.X+t*d.x, c.Y+t*d.y
			if x < 1 || y < 1 || x > float64(level.Width-2) || y > float64(level.Height-2) {
				continue
			}
			at := level.ToInput(geom.Circle{X: x, Y: y})
			// The fruit's own rim has the fruit on its inner side only.
			own := chance(soft*guess.Mask.Logit(at.X-side*d.x, at.Y-side*d.y)) * chance(-soft*guess.Mask.Logit(at.X+side*d.x, at.Y+side*d.y))
			// Edges in shade are faint, so contrast is taken against the brightness.
			inner := colours[i-1]
			floor := faint * (float64(inner[0]+inner[1]+inner[2])/3 + 20)
			weight := own * change * change / (change*change + floor*floor)
			if weight < minw {
				continue
			}
			// A rim runs across the ray; the edge of a leaf or a shadow seldom does.
			along := difference(level.Colour(x-step*d.y, y+step*d.x), level.Colour(x+step*d.y, y-step*d.x), luma)
			weight *= change * change / (change*change + apow*4*along*along)
			edges = append(edges, edge{at.X, at.Y, weight, ray})
		}
	}
	return edges
}

func difference(a, b [3]float32, luma float32) float64 {
	blue, green, red := a[0]-b[0], a[1]-b[1], a[2]-b[2]
	sum := blue + green + red
	return math.Sqrt(float64(max(0, blue*blue+green*green+red*red-luma*sum*sum/3)))
}

// chance is a logistic curve's shape, without its cost.
func chance(logit float64) float64 { return 0.5 + 0.5*logit/math.Sqrt(3+logit*logit) }
