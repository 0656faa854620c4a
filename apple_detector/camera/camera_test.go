package camera

import (
	"math"
	"testing"

	"orchard/apple_detector/geom"
)

func lens(kind Lens, d ...float64) *Calibration {
	c := &Calibration{Width: 640, Height: 480, Fx: 610, Fy: 605, Cx: 322.5, Cy: 236.25, Lens: kind}
	copy(c.D[:], d)
	return c
}

// The pixels are what OpenCV's projectPoints and fisheye.projectPoints give.
func TestLensesAgreeWithOpenCV(t *testing.T) {
	for _, test := range []struct {
		c    *Calibration
		x, y float64
	}{
		{lens(Rational, -0.28, 0.07, 0.001, -0.002, 0.01), 564.923847, 75.905319},
		{lens(Rational, 0.5, -2.6, 0.0007, -0.0003, 1.5, 0.38, -2.4, 1.4), 589.063979, 60.07757},
		{lens(Equidistant, -0.01, 0.04, -0.04, 0.007), 563.750939, 76.734352},
	} {
		if x, y := test.c.Project(geom.Vec{X: 0.3, Y: -0.2, Z: 0.7}); math.Hypot(x-test.x, y-test.y) > 1e-5 {
			t.Errorf("%v: got (%g, %g), want (%g, %g)", test.c.D, x, y, test.x, test.y)
		}
		for i := range 17 * 13 {
			x, y := float64(i%17*40), float64(i/17*40)
			ray, ok := test.c.Ray(x, y)
			if u, v := test.c.Project(ray); !ok || math.Hypot(u-x, v-y) > 1e-3 {
				t.Fatalf("%v: (%g, %g) came back as (%g, %g)", test.c.D, x, y, u, v)
			}
		}
	}
}

func TestPointsBehindOrPastTheFoldAreNotSeen(t *testing.T) {
	c := lens(Rational, -0.28)
	for _, p := range []geom.Vec{{Z: -1}, {X: 1.85, Z: 1}} {
		if x, y, ok := c.Sees(p); ok {
			t.Errorf("%v is seen at (%g, %g)", p, x, y)
		}
	}
}

func TestDepthReadsEachLayout(t *testing.T) {
	for name, d := range map[string]Depth{
		"16 bits, padded":     {Data: []byte{0, 0, 9, 9, 0xdc, 5, 9, 9}, Unit: 0.001},
		"16 bits, big-endian": {Data: []byte{0, 0, 9, 9, 5, 0xdc, 9, 9}, Unit: 0.001, BigEndian: true},
		"float":               {Data: []byte{0, 0, 0xc0, 0x7f, 0, 0, 0xc0, 0x3f}, Unit: 1, Float: true},
		"float, big-endian":   {Data: []byte{0x7f, 0x80, 0, 0, 0x3f, 0xc0, 0, 0}, Unit: 1, Float: true, BigEndian: true},
	} {
		d.Width, d.Height, d.Stride = 1, 2, 4
		if got := [...]float64{d.At(0, 0), d.At(0, 1), d.At(1, 0), d.At(0, -1)}; got != [...]float64{0, 1.5, 0, 0} {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
