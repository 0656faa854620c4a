package render

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"orchard/apple_detector/geom"
)

// silhouette returns the centre and the radius of the disk with the picture's opaque area.
func silhouette(p Picture) (c geom.Circle) {
	area := 0.0
	for i, alpha := range p.Alpha {
		a := float64(alpha) / 255
		area, c.X, c.Y = area+a, c.X+a*float64(i%p.Image.Width), c.Y+a*float64(i/p.Image.Width)
	}
	return geom.Circle{X: c.X / area, Y: c.Y / area, Radius: math.Sqrt(area / math.Pi)}
}

func TestPixelsAgreeWithTheTruth(t *testing.T) {
	circle := geom.Circle{X: 70.3, Y: 61.75, Radius: 23.4}
	for _, f := range []Fruit{
		{Circle: circle, Depth: 1},
		{Circle: circle, Depth: 1, Oblate: 0.05, Lumpy: 0.02},
		{Sphere: Sphere{X: 0.2, Y: -0.1, Z: 0.8, Radius: 0.08}},
	} {
		p := Scene{Width: 200, Height: 150, Backdrop: Backdrop{Transparent: true}, Things: []Thing{f}}.Render()
		if got, want := silhouette(p), p.Fruit[0]; want.Distance(got.X, got.Y) > 0.04 || math.Abs(got.Radius-want.Radius) > 0.04 {
			t.Errorf("drew %v, truth %v", got, want.Circle)
		}
	}
}

func TestDepthLiesOnTheSphere(t *testing.T) {
	s, c := Sphere{X: 0.2, Y: -0.1, Z: 0.8, Radius: 0.08}, Camera{Fx: 200, Fy: 210, Cx: 90, Cy: 80}
	p := Scene{Width: 200, Height: 150, Camera: c, Backdrop: Backdrop{Depth: 1.5}, Things: []Thing{Fruit{Sphere: s}}}.Render()
	if !slices.Contains(p.Owner, 0) {
		t.Fatal("no fruit was drawn")
	}
	for i, owner := range p.Owner {
		z := float64(p.Depth[i])
		v := vector{(float64(i%200)-c.Cx)/c.Fx*z - s.X, (float64(i/200)-c.Cy)/c.Fy*z - s.Y, z - s.Z}
		if owner == 0 && math.Abs(math.Sqrt(v.dot(v))-s.Radius) > 1e-5 || owner != 0 && z != 1.5 {
			t.Fatalf("pixel %d of owner %d is at %g m", i, owner, z)
		}
	}
}

func TestOcclusion(t *testing.T) {
	front, back := geom.Circle{X: 60, Y: 50, Radius: 30}, geom.Circle{X: 95, Y: 55, Radius: 25}
	truth := Scene{Width: 200, Height: 100, Things: []Thing{
		Fruit{Circle: back, Depth: 1.1}, Fruit{Circle: front, Depth: 1},
		Fruit{Circle: geom.Circle{X: 199.5, Y: 50, Radius: 20}, Depth: 1},
	}}.Render().Fruit
	for i, visible := range []float64{1 - back.Overlap(front)/(math.Pi*25*25), 1, 0.5} {
		if f := truth[i]; math.Abs(f.VisibleFraction-visible) > 0.002 || f.CutByFrame != (i == 2) || slices.Equal(f.HiddenBy, []int{1}) != (i == 0) {
			t.Errorf("fruit %d: %+v, want %.3f visible", i, f, visible)
		}
	}
}

func TestOrchardsAreRepeatableAndKeepTheirLimits(t *testing.T) {
	for seed, layout := range []string{LayoutMixed, LayoutSingle, LayoutPair, LayoutClusters, LayoutEdge, LayoutEmpty} {
		for _, side := range []int{1, 120} {
			o := Orchard{Width: side, Height: side, MinRadius: 10, MaxRadius: 14, Kind: KindAny, Layout: layout, Leaves: 1, Clutter: true}
			p := o.Scene(uint64(seed)).Render()
			if !reflect.DeepEqual(p, o.Scene(uint64(seed)).Render()) {
				t.Errorf("%s: two renderings differ", layout)
			}
			if (len(p.Fruit) == 0) != (layout == LayoutEmpty) || slices.ContainsFunc(p.Fruit, func(f Truth) bool { return f.Radius < 10 || f.Radius > 14 }) {
				t.Errorf("%s: fruit %v", layout, p.Fruit)
			}
		}
	}
}

func BenchmarkOrchard(b *testing.B) {
	o := Orchard{Width: 384, Height: 384, MinRadius: 10, MaxRadius: 70, Leaves: 1}
	for seed := uint64(0); b.Loop(); seed++ {
		o.Scene(seed).Render()
	}
}
