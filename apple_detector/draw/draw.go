// Package draw marks found fruit on a picture.
package draw

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"gocv.io/x/gocv"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
)

// Colours that neither fruit nor leaves have.
var (
	circleColour  = color.RGBA{R: 0, G: 255, B: 255}
	contourColour = color.RGBA{R: 255, G: 0, B: 255}
	textColour    = color.RGBA{R: 255, G: 255, B: 255}
	shadowColour  = color.RGBA{}
)

// Fruits draws each fruit's circle, the rim that was seen, its score and its id
// on the picture itself, which must have no padding.
func Fruits(picture frame.Image, fruits []fruit.Fruit) error {
	if picture.Stride != 3*picture.Width {
		return fmt.Errorf("cannot draw on padded rows (%d bytes for %d pixels)", picture.Stride, picture.Width)
	}
	canvas, err := picture.Mat()
	if err != nil {
		return err
	}
	defer func() { _ = canvas.Close() }()
	// Marks grow with the picture, so that they show when it is fitted to a screen.
	pen := max(1, (max(picture.Width, picture.Height)+400)/800)
	for _, f := range fruits {
		if !drawable(f.Circle) {
			continue
		}
		gocv.Circle(&canvas, point(f.X, f.Y), int(math.Round(f.Radius)), circleColour, pen)
		for _, p := range f.Contour {
			gocv.Circle(&canvas, point(float64(p.X), float64(p.Y)), pen, contourColour, -1)
		}
	}
	for _, f := range fruits {
		if drawable(f.Circle) {
			write(&canvas, label(f), point(f.X, f.Y), pen)
		}
	}
	return nil
}

// drawable keeps from OpenCV what would make it throw, NaN included.
func drawable(c geom.Circle) bool {
	return c.Radius >= 0 && max(c.Radius, math.Abs(c.X), math.Abs(c.Y)) <= frame.MaxSide
}

func label(f fruit.Fruit) string {
	if f.ID != 0 {
		return fmt.Sprintf("#%d %.2f", f.ID, f.Score)
	}
	return fmt.Sprintf("%.2f", f.Score)
}

// write centres text on a point, as nearly as the canvas's edges allow.
func write(canvas *gocv.Mat, text string, centre image.Point, pen int) {
	const font = gocv.FontHersheySimplex
	scale := 0.35 * float64(pen)
	size := gocv.GetTextSize(text, font, scale, pen)
	origin := image.Pt(
		max(0, min(centre.X-size.X/2, canvas.Cols()-size.X)),
		max(size.Y, min(centre.Y+size.Y/2, canvas.Rows()-1)))
	gocv.PutTextWithParams(canvas, text, origin, font, scale, shadowColour, 3*pen, gocv.LineAA, false)
	gocv.PutTextWithParams(canvas, text, origin, font, scale, textColour, pen, gocv.LineAA, false)
}

func point(x, y float64) image.Point {
	return image.Pt(int(math.Round(x)), int(math.Round(y)))
}
