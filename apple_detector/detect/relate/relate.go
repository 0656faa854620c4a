// Package relate works out what hides each fruit, from the circles and the
// parts of their rims that were seen.
package relate

import (
	"cmp"
	"slices"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
)

// Shows reports whether the picture at (x, y), a place inside both the frame
// and the circle of fruit i, looks like that fruit and not like a leaf or a branch.
type Shows func(i int, x, y float64) bool

// Fruits sets HiddenBy, VisibleFraction and CutByFrame from each fruit's Circle
// and Contour, and drops the points of a contour that lie behind another fruit.
// The fruit must be in their final order. A contour's points may be up to 15° apart.
//
// Of two overlapping fruit, the one on whose circle the shared edge lies is in
// front, as is the one that the shared part shows. With no such evidence, neither
// is said to hide the other. HiddenBy never forms a cycle.
//
// If shows is nil, each stretch of rim that is missing for no known reason is
// taken to be covered up to its chord.
func Fruits(fruits []fruit.Fruit, width, height int, shows Shows) {
	view := view{float64(width), float64(height)}
	rims := make([]rim, len(fruits))
	for i := range fruits {
		fruits[i].HiddenBy = []uint32{}
		rims[i] = seenRim(&fruits[i])
	}
	for _, o := range occlusions(fruits, rims, shows, view) {
		if !hides(fruits, o.back, o.front, map[uint32]bool{}) {
			fruits[o.back].HiddenBy = append(fruits[o.back].HiddenBy, o.front)
		}
	}
	var fronts []geom.Circle
	for i := range fruits {
		f := &fruits[i]
		slices.Sort(f.HiddenBy)
		fronts = fronts[:0]
		for _, j := range f.HiddenBy {
			fronts = append(fronts, fruits[j].Circle)
		}
		open := func(x, y float64) bool { return view.contains(x, y) && !covered(fronts, x, y) }
		f.Contour = slices.DeleteFunc(f.Contour, func(p geom.Pixel) bool { return covered(fronts, float64(p.X), float64(p.Y)) })
		f.CutByFrame = !view.contains(f.X-f.Radius, f.Y-f.Radius) || !view.contains(f.X+f.Radius, f.Y+f.Radius)
		if shows != nil {
			f.VisibleFraction = share(f.Circle, func(x, y float64) bool { return open(x, y) && shows(i, x, y) })
			continue
		}
		gaps := (rimWhere(f.Circle, open) &^ rims[i]).chords(f.Circle)
		f.VisibleFraction = share(f.Circle, func(x, y float64) bool {
			return open(x, y) && !slices.ContainsFunc(gaps, func(c chord) bool { return c.cutsOff(x, y) })
		})
	}
}

type view struct{ width, height float64 }

func (v view) contains(x, y float64) bool {
	return x >= -0.5 && y >= -0.5 && x <= v.width-0.5 && y <= v.height-0.5
}

func covered(fronts []geom.Circle, x, y float64) bool {
	return slices.ContainsFunc(fronts, func(c geom.Circle) bool { return c.Distance(x, y) < c.Radius })
}

type occlusion struct {
	front, back uint32
	evidence    float64
}

// occlusions returns who is in front in each overlapping pair, the surest first.
func occlusions(fruits []fruit.Fruit, rims []rim, shows Shows, view view) []occlusion {
	// The difference between the seen shares of the two candidate edges that decides.
	const decisive = 0.1
	circles := make([]geom.Circle, len(fruits))
	for i := range fruits {
		circles[i] = fruits[i].Circle
	}
	var found []occlusion
	for i, j := range geom.Overlapping(circles) {
		a, b := circles[i], circles[j]
		switch lead := rims[i].seenInside(a, b) - rims[j].seenInside(b, a) + shows.lead(i, j, a, b, view); {
		case lead >= decisive:
			found = append(found, occlusion{uint32(i), uint32(j), lead})
		case lead <= -decisive:
			found = append(found, occlusion{uint32(j), uint32(i), -lead})
		}
	}
	slices.SortStableFunc(found, func(a, b occlusion) int { return cmp.Compare(b.evidence, a.evidence) })
	return found
}

// lead returns by how much more of the part that two circles share shows the first fruit than the second.
func (shows Shows) lead(i, j int, a, b geom.Circle, view view) float64 {
	if shows == nil {
		return 0
	}
	const fewest = 4 // Points; a sliver says less.
	shared, lead := 0, 0
	for _, p := range sunflower {
		if x, y := a.At(p); b.Distance(x, y) < b.Radius && view.contains(x, y) {
			shared++
			if shows(i, x, y) {
				lead++
			}
			if shows(j, x, y) {
				lead--
			}
		}
	}
	return float64(lead) / float64(max(shared, fewest))
}

// hides reports whether front is already known to be before back, directly or through others.
func hides(fruits []fruit.Fruit, front, back uint32, visited map[uint32]bool) bool {
	visited[back] = true
	return slices.ContainsFunc(fruits[back].HiddenBy, func(i uint32) bool {
		return i == front || !visited[i] && hides(fruits, front, i, visited)
	})
}

var sunflower = geom.Sunflower(256)

// share returns the part of the disk's area in which the test holds.
func share(c geom.Circle, test func(x, y float64) bool) float64 {
	count := 0
	for _, p := range sunflower {
		if test(c.At(p)) {
			count++
		}
	}
	return float64(count) / float64(len(sunflower))
}
