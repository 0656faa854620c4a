package pyramid

import (
	"math"
	"math/rand/v2"
	"testing"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/geom"
)

func TestColoursAreThoseOfEachChannelAlone(t *testing.T) {
	const side, beyond = 16, 77
	random, picture := rand.New(rand.NewPCG(1, 2)), frame.NewImage(40, 30)
	for i := range picture.Pix {
		picture.Pix[i] = byte(random.IntN(256))
	}
	var p Pyramid
	if err := p.Build(picture, 0); err != nil {
		t.Fatal(err)
	}
	plain, mirrored, single := make([]byte, 3*side*side), make([]byte, 3*side*side), make([]byte, side*side)
	for range 50 {
		c := geom.Circle{X: 40 * random.Float64(), Y: 30 * random.Float64(), Radius: 4 + 6*random.Float64()}
		p.CutColour(plain, side, c, false, beyond)
		p.CutColour(mirrored, side, c, true, beyond)
		for channel := range 3 {
			p.Cut(single, side, c, channel)
			for i, level := range single {
				column, row := i%side, i/side
				x, y := c.X+c.Radius*(2*float64(column)+1-side)/side, c.Y+c.Radius*(2*float64(row)+1-side)/side
				got := []float64{float64(plain[3*i+channel]), float64(mirrored[3*(row*side+side-1-column)+channel])}
				if x < -0.5 || y < -0.5 || x > 39.5 || y > 29.5 {
					level = beyond
				} else {
					got = append(got, float64(p.Levels[0].Colour(x, y)[channel]))
				}
				for _, value := range got {
					if math.Abs(value-float64(level)) > 1.6 {
						t.Fatalf("around %v, channel %d at (%d, %d) is %v, want %d", c, channel, column, row, got, level)
					}
				}
			}
		}
	}
}
