package limits

import (
	"math"
	"testing"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/settings"
)

func TestOnlyFruitRightAtALimitIsBroughtWithin(t *testing.T) {
	s := settings.Detect{MinRadius: 10, MaxRadius: 100}
	for _, test := range []struct{ radius, want, wantStddev float64 }{
		{0, 0, 0}, {9.4, 0, 0}, {9.6, 10, 0.5}, {50, 50, 0.3}, {100.4, 100, 0.5}, {102.1, 0, 0}, {math.NaN(), 0, 0},
	} {
		f := fruit.Fruit{Circle: geom.Circle{Radius: test.radius}, RadiusStddev: 0.3}
		admitted := Admit(&f, &s)
		if admitted != (test.want > 0) || admitted && (f.Radius != test.want || math.Abs(f.RadiusStddev-test.wantStddev) > 1e-9) {
			t.Errorf("%g: admitted is %t, with %g ± %g", test.radius, admitted, f.Radius, f.RadiusStddev)
		}
	}
	for radius, want := range map[float64]bool{9.9: false, 10.1: true} {
		if Admit(&fruit.Fruit{Circle: geom.Circle{Radius: radius}, RadiusStddev: 2}, &s) != want {
			t.Errorf("a rough circle of %g: want %t", radius, want)
		}
	}
}
