// Package pyramid holds a picture at sizes that halve, so that work on a
// fruit costs the same whatever its radius.
package pyramid

import (
	"image"
	"runtime"

	"gocv.io/x/gocv"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/geom"
)

// smallestSide ends the halving: no circle can be made out in less.
const smallestSide = 8

// Level is the picture at one size.
type Level struct {
	frame.Image
	ScaleX, ScaleY float64 // Its size over the input's; they differ by the rounding of a resized first level.
}

// Pyramid keeps its memory from one picture to the next. The zero value is ready.
type Pyramid struct {
	Levels []Level // Largest first.
}

// Build makes the levels. The first is the picture itself, or, if longSide is
// not zero, its bicubic resizing to that size.
func (p *Pyramid) Build(picture frame.Image, longSide int) error {
	p.Levels = p.Levels[:0]
	var err error
	if longSide == 0 {
		p.Levels = append(p.Levels, Level{picture, 1, 1})
	} else {
		long := max(picture.Width, picture.Height, 1)
		side := func(n int) int { return max((n*longSide+long/2)/long, 1) }
		err = p.add(Level{picture, 1, 1}, image.Pt(picture.Width, picture.Height), side(picture.Width), side(picture.Height), gocv.InterpolationCubic)
	}
	for err == nil {
		last := p.Levels[len(p.Levels)-1]
		if min(last.Width, last.Height) < 2*smallestSide {
			break
		}
		// An odd row or column is left out, since OpenCV halves exactly twenty times faster than nearly.
		err = p.add(last, image.Pt(last.Width&^1, last.Height&^1), last.Width/2, last.Height/2, gocv.InterpolationArea)
	}
	return err
}

// add appends a level, resized from the top left part of another.
func (p *Pyramid) add(from Level, part image.Point, width, height int, method gocv.InterpolationFlags) error {
	var pixels []byte
	if n := len(p.Levels); n > 0 && n < cap(p.Levels) { // The first level may be an earlier caller's pixels.
		pixels = p.Levels[:n+1][n].Pix
	}
	to := frame.ImageIn(&pixels, width, height)
	source, err := from.Mat()
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := to.Mat()
	if err != nil {
		return err
	}
	defer target.Close()
	region := source.Region(image.Rectangle{Max: part})
	defer region.Close()
	gocv.Resize(region, &target, image.Pt(width, height), 0, 0, method)
	runtime.KeepAlive(from.Pix)
	p.Levels = append(p.Levels, Level{
		to, from.ScaleX * float64(width) / float64(part.X), from.ScaleY * float64(height) / float64(part.Y),
	})
	return nil
}

// Showing returns the smallest level on which a circle of the input has at
// least the given radius, or else the largest.
func (p *Pyramid) Showing(c geom.Circle, radius float64) *Level {
	i := 0
	for i+1 < len(p.Levels) && c.Radius*p.Levels[i+1].Scale() >= radius {
		i++
	}
	return &p.Levels[i]
}

// Scale returns the level's size over the input's.
func (l *Level) Scale() float64 { return (l.ScaleX + l.ScaleY) / 2 }

// FromInput returns where a circle of the input lies on the level.
func (l *Level) FromInput(c geom.Circle) geom.Circle {
	return geom.Circle{X: c.Scaled(l.ScaleX).X, Y: c.Scaled(l.ScaleY).Y, Radius: c.Radius * l.Scale()}
}

// ToInput is the inverse of FromInput.
func (l *Level) ToInput(c geom.Circle) geom.Circle {
	return geom.Circle{X: c.Scaled(1 / l.ScaleX).X, Y: c.Scaled(1 / l.ScaleY).Y, Radius: c.Radius / l.Scale()}
}
