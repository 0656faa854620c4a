package arcs

import (
	"math"
	"slices"
	"testing"

	"orchard/apple_detector/geom"
	"orchard/apple_detector/vision/mask"
	"orchard/apple_detector/vision/thin"
)

var (
	front   = geom.Circle{X: 50, Y: 50, Radius: 30}
	back    = geom.Circle{X: 90, Y: 55, Radius: 34}
	options = Options{MinLength: 8, Tolerance: 0.8, MinRadius: 5, MaxRadius: 100}
)

// beyond returns how far outside the circle (x, y) is.
func beyond(c geom.Circle, x, y float64) float64 { return c.Distance(x, y) - c.Radius }

// find draws thin lines where the distance is near zero, and returns their arcs and circles.
func find(distance func(x, y float64) float64) ([]Arc, []geom.Circle) {
	var m mask.Mask
	m.Reset(140, 100)
	for i := range m.Pix {
		if math.Abs(distance(float64(i%m.Width), float64(i/m.Width))) < 1 {
			m.Pix[i] = mask.On
		}
	}
	new(thin.Thinner).Thin(m)
	var f Finder
	f.CutJunctions(m)
	arcs := f.Trace(m, options)
	return arcs, f.Group(arcs, options)
}

func has(circles []geom.Circle, want geom.Circle) bool {
	return slices.ContainsFunc(circles, func(c geom.Circle) bool { return c.IoU(want) > 0.93 })
}

func TestTwoJunctionsMakeThreeArcs(t *testing.T) {
	arcs, circles := find(func(x, y float64) float64 {
		return min(beyond(front, x, y), math.Abs(beyond(back, x, y)))
	})
	if len(arcs) != 3 || len(circles) != 2 || !has(circles, front) || !has(circles, back) {
		t.Errorf("%d arcs, circles %v", len(arcs), circles)
	}
}

func TestAnOutlineWithoutItsSharedEdgeIsCutAtTheCorners(t *testing.T) {
	_, circles := find(func(x, y float64) float64 { return min(beyond(front, x, y), beyond(back, x, y)) })
	if len(circles) != 2 || !has(circles, front) || !has(circles, back) {
		t.Errorf("circles %v", circles)
	}
}

func TestShortOppositeArcsAreGrouped(t *testing.T) {
	arcs, circles := find(func(x, y float64) float64 {
		if math.Abs(y-front.Y) > 11 {
			return math.Inf(1)
		}
		return beyond(front, x, y)
	})
	if len(arcs) != 2 || !has(circles, front) {
		t.Errorf("%d arcs, circles %v", len(arcs), circles)
	}
}
