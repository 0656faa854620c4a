package arcs

import (
	"cmp"
	"math"
	"slices"

	"orchard/apple_detector/geom"
	"orchard/apple_detector/vision/circlefit"
)

func (a Arc) middle() circlefit.Point { return a.Points[len(a.Points)/2] }

// bendsTowards reports whether the arc's curve direction, from its middle across
// its chord, points to the side that (x, y) is on. An arc too flat to tell bends both ways.
func (a Arc) bendsTowards(x, y float64) bool {
	const flat = 1 // the sagitta, in pixels
	first, middle, last := a.Points[0], a.middle(), a.Points[len(a.Points)-1]
	nx, ny := last.Y-first.Y, first.X-last.X
	chord := math.Sqrt(nx*nx + ny*ny)
	sagitta := ((first.X-middle.X)*nx + (first.Y-middle.Y)*ny) / chord
	return math.Abs(sagitta) <= flat || sagitta*((x-middle.X)*nx+(y-middle.Y)*ny) > 0
}

// Group returns the circles that the arcs suggest: each arc's own, and one for
// each two arcs that bend towards each other and fit a circle together. Circles
// that are nearly the same are returned once. It reorders the arcs.
func (f *Finder) Group(arcs []Arc, o Options) []geom.Circle {
	f.circles = f.circles[:0]
	slices.SortStableFunc(arcs, func(a, b Arc) int { return compareAt(a, place{bandOf(b.middle().Y), b.middle().X}) })
	for i, a := range arcs {
		f.suggest(a.Circle, len(a.Points), o)
		// The longer arc of a pair looks for the other, no further than suggest would allow.
		from, reach := a.middle(), 2*min(o.MaxRadius, 2*float64(len(a.Points)))
		for band := bandOf(max(0, from.Y-reach)); band <= bandOf(from.Y+reach); band++ {
			j, _ := slices.BinarySearchFunc(arcs, place{band, from.X - reach}, compareAt)
			for ; j < len(arcs) && compareAt(arcs[j], place{band, from.X + reach}) <= 0; j++ {
				if cmp.Or(len(a.Points)-len(arcs[j].Points), j-i) > 0 {
					f.join(a, arcs[j], o)
				}
			}
		}
	}
	return f.circles
}

// place orders arcs by horizontal band and then from left to right, so that near ones can be looked up.
type place struct {
	band int
	x    float64
}

func bandOf(y float64) int { return int(y) / 32 }

func compareAt(a Arc, p place) int {
	return cmp.Or(bandOf(a.middle().Y)-p.band, cmp.Compare(a.middle().X, p.x))
}

func (f *Finder) join(a, b Arc, o Options) {
	from, to, length := a.middle(), b.middle(), len(a.Points)+len(b.Points)
	if dx, dy := to.X-from.X, to.Y-from.Y; dx*dx+dy*dy > float64(4*length*length) || !a.bendsTowards(to.X, to.Y) || !b.bendsTowards(from.X, from.Y) {
		return
	}
	f.joined = append(append(f.joined[:0], a.Points...), b.Points...)
	if c, ok := circlefit.Algebraic(f.joined); ok && residual(a.Points, c) <= o.Tolerance && residual(b.Points, c) <= o.Tolerance {
		f.suggest(c, length, o)
	}
}

// suggest keeps a circle fitted to the given number of pixels, if they span at least a radian of it.
func (f *Finder) suggest(c geom.Circle, length int, o Options) {
	if c.Radius < o.MinRadius || c.Radius > min(o.MaxRadius, float64(length)) {
		return
	}
	// Arcs come in order of place, so a twin is among the latest.
	const latest, same = 64, 0.08
	if !slices.ContainsFunc(f.circles[max(0, len(f.circles)-latest):], func(o geom.Circle) bool {
		return c.Distance(o.X, o.Y)+math.Abs(c.Radius-o.Radius) < same*c.Radius
	}) {
		f.circles = append(f.circles, c)
	}
}
