package pyramid

import (
	"math"
	"slices"
	"testing"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/geom"
)

// ramp has x for blue and y for green, which averaging and interpolation both preserve.
func ramp(width, height int) frame.Image {
	picture := frame.NewImage(width, height)
	for i := range width * height {
		picture.Pix[3*i], picture.Pix[3*i+1] = byte(i%width), byte(i/width)
	}
	return picture
}

func build(t *testing.T, p *Pyramid, picture frame.Image, longSide int) {
	t.Helper()
	if err := p.Build(picture, longSide); err != nil {
		t.Fatal(err)
	}
}

func TestEveryLevelAgreesOnWhereThingsAre(t *testing.T) {
	// Each halving rounds colours up. That cancels between a ramp and its negative.
	picture, negative := ramp(251, 187), ramp(251, 187)
	for i := range negative.Pix {
		negative.Pix[i] = 255 - negative.Pix[i]
	}
	for _, longSide := range []int{0, 100, 400} {
		var p, n Pyramid
		build(t, &p, picture, longSide)
		build(t, &n, negative, longSide)
		if len(p.Levels) < 4 || longSide > 0 && p.Levels[0].Width != longSide {
			t.Fatalf("long side %d: %d levels, from a width of %d", longSide, len(p.Levels), p.Levels[0].Width)
		}
		for i, level := range p.Levels {
			want := geom.Circle{X: 170.3, Y: 60.6, Radius: 20}
			c := level.FromInput(want)
			rising, falling := level.Colour(c.X, c.Y), n.Levels[i].Colour(c.X, c.Y)
			x, y := float64(rising[0]+255-falling[0])/2, float64(rising[1]+255-falling[1])/2
			if back := level.ToInput(c); want.Distance(x, y) > 1 || back.IoU(want) < 0.9999 {
				t.Errorf("long side %d, level %d: the colours say (%g, %g), and the circle comes back as %+v", longSide, i, x, y, back)
			}
		}
	}
}

func TestCut(t *testing.T) {
	var p Pyramid
	build(t, &p, ramp(256, 200), 0)
	const side = 16
	patch := make([]byte, side*side)
	for _, c := range []geom.Circle{{X: 100, Y: 80, Radius: 3}, {X: 120.5, Y: 90, Radius: 40}, {X: 2, Y: 198, Radius: 8}} {
		for channel, middle := range []float64{c.X, c.Y} {
			p.Cut(patch, side, c, channel)
			for i, got := range patch {
				along := []int{i % side, i / side}[channel]
				want := max(0, min(middle+c.Radius*(2*(float64(along)+0.5)/side-1), []float64{255, 199}[channel]))
				if math.Abs(float64(got)-want) > 1.5 {
					t.Fatalf("%+v, channel %d, pixel %d: got %d, want %g", c, channel, i, got, want)
				}
			}
		}
		if n := testing.AllocsPerRun(2, func() { p.Cut(patch, side, c, 0) }); n != 0 {
			t.Errorf("%g allocations", n)
		}
	}
}

func TestAnEarlierPictureIsNotOverwritten(t *testing.T) {
	var p Pyramid
	first := ramp(200, 200)
	build(t, &p, first, 0)
	build(t, &p, frame.NewImage(300, 300), 100)
	if !slices.Equal(first.Pix, ramp(200, 200).Pix) {
		t.Error("the first picture changed")
	}
}
