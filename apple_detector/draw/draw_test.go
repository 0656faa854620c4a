package draw

import (
	"bytes"
	"math"
	"testing"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
)

func drawn(t *testing.T, fruits ...fruit.Fruit) frame.Image {
	picture := frame.NewImage(200, 100)
	if err := Fruits(picture, fruits); err != nil {
		t.Fatal(err)
	}
	return picture
}

func TestMarksLieOnTheFruit(t *testing.T) {
	f := fruit.Fruit{Circle: geom.Circle{X: 120, Y: 50, Radius: 40}, Score: 0.9, Contour: []geom.Pixel{{X: 120, Y: 10}}}
	picture := drawn(t, f)
	for _, c := range []struct {
		x, y int
		bgr  [3]byte
	}{{160, 50, [3]byte{255, 255, 0}}, {120, 10, [3]byte{255, 0, 255}}, {120, 25, [3]byte{}}} {
		if got := [3]byte(picture.Row(c.y)[3*c.x:]); got != c.bgr {
			t.Errorf("(%d, %d) is %v, want %v", c.x, c.y, got, c.bgr)
		}
	}
	tracked, doubtful := f, f
	tracked.ID, doubtful.Score = 7, 0.5
	if bytes.Equal(picture.Pix, drawn(t, tracked).Pix) || bytes.Equal(picture.Pix, drawn(t, doubtful).Pix) {
		t.Error("the id or the score is not shown")
	}
}

func TestImpossibleCirclesAreLeftOut(t *testing.T) {
	for _, c := range []geom.Circle{{Radius: -5}, {Radius: math.NaN()}, {Radius: 1e12}, {X: math.NaN(), Radius: 5}, {Y: 1e12, Radius: 5}} {
		if !bytes.Equal(drawn(t, fruit.Fruit{Circle: c}).Pix, drawn(t).Pix) {
			t.Errorf("%v was drawn", c)
		}
	}
}
