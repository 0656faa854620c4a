package relate

import (
	"math"
	"slices"
	"testing"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
)

// seen returns a fruit whose contour has a point every 10° wherever the test holds.
func seen(c geom.Circle, test func(x, y float64) bool) fruit.Fruit {
	f := fruit.Fruit{Circle: c}
	for degrees := 0.0; degrees < 360; degrees += 10 {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		if x, y := c.X+c.Radius*cos, c.Y+c.Radius*sin; test(x, y) {
			f.Contour = append(f.Contour, geom.Pixel{X: float32(x), Y: float32(y)})
		}
	}
	return f
}

func behind(c geom.Circle, fronts ...geom.Circle) fruit.Fruit {
	return seen(c, func(x, y float64) bool { return !covered(fronts, x, y) })
}

var (
	left  = geom.Circle{X: 100, Y: 100, Radius: 40}
	right = geom.Circle{X: 145, Y: 110, Radius: 50}
	below = geom.Circle{X: 110, Y: 160, Radius: 45}
)

func TestTheSharedEdgeLiesOnTheFrontFruit(t *testing.T) {
	for _, pair := range [][2]geom.Circle{{left, right}, {right, left}} {
		front, back := pair[0], pair[1]
		fruits := []fruit.Fruit{behind(back, front), behind(front)}
		Fruits(fruits, 300, 300, nil)
		if !slices.Equal(fruits[0].HiddenBy, []uint32{1}) || len(fruits[1].HiddenBy) != 0 {
			t.Errorf("hidden by %v and %v, want [1] and []", fruits[0].HiddenBy, fruits[1].HiddenBy)
		}
		want := 1 - back.Overlap(front)/(math.Pi*back.Radius*back.Radius)
		if math.Abs(fruits[0].VisibleFraction-want) > 0.02 || fruits[1].VisibleFraction != 1 {
			t.Errorf("visible %.3f and %.3f, want %.3f and 1", fruits[0].VisibleFraction, fruits[1].VisibleFraction, want)
		}
	}
}

func TestAnUnseenEdgeDecidesNothing(t *testing.T) {
	fruits := []fruit.Fruit{behind(left, right), behind(right, left)}
	Fruits(fruits, 300, 300, nil)
	for _, f := range fruits {
		if len(f.HiddenBy) != 0 || f.VisibleFraction > 0.95 {
			t.Errorf("hidden by %v with %.2f visible, want by none and less than all", f.HiddenBy, f.VisibleFraction)
		}
	}
}

func TestWithNoSharedEdgeThePixelsDecide(t *testing.T) {
	fruits := []fruit.Fruit{behind(left, right), behind(right, left)}
	Fruits(fruits, 300, 110, func(i int, x, y float64) bool {
		if y > 109.5 {
			t.Errorf("asked about y = %g, beyond the frame", y)
		}
		return i == 1 || right.Distance(x, y) > right.Radius
	})
	if !slices.Equal(fruits[0].HiddenBy, []uint32{1}) || len(fruits[1].HiddenBy) != 0 {
		t.Errorf("hidden by %v and %v, want [1] and []", fruits[0].HiddenBy, fruits[1].HiddenBy)
	}
}

func TestContradictoryEdgesFormNoCycle(t *testing.T) {
	fruits := []fruit.Fruit{behind(left, right), behind(right, below), behind(below, left)}
	Fruits(fruits, 300, 300, nil)
	if n := len(fruits[0].HiddenBy) + len(fruits[1].HiddenBy) + len(fruits[2].HiddenBy); n != 2 {
		t.Errorf("%d of the three relations were kept, want 2", n)
	}
}

func TestHalfHidden(t *testing.T) {
	upper := func(_, y float64) bool { return y <= 100 }
	for name, c := range map[string]struct {
		fruit  fruit.Fruit
		height int
		shows  Shows
		cut    bool
	}{
		"by the frame":          {seen(left, upper), 100, nil, true},
		"by the missing rim":    {seen(left, upper), 300, nil, false},
		"by the caller's pixel": {behind(left), 300, func(_ int, x, y float64) bool { return upper(x, y) }, false},
	} {
		fruits := []fruit.Fruit{c.fruit}
		Fruits(fruits, 300, c.height, c.shows)
		if f := fruits[0]; math.Abs(f.VisibleFraction-0.5) > 0.04 || f.CutByFrame != c.cut {
			t.Errorf("%s: visible %.3f, cut %t", name, f.VisibleFraction, f.CutByFrame)
		}
	}
}
