package locate

import (
	"orchard/apple_detector/camera"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
)

// Colours gives each fruit the mean colour of its own part.
func Colours(fruits []fruit.Fruit, picture frame.Image, mask camera.Mask) {
	for i := range fruits {
		f := &fruits[i]
		own := ownPart{all: fruits, f: f}
		for _, p := range f.Contour {
			own.seen |= sectorOf(geom.Offset{X: float64(p.X) - f.X, Y: float64(p.Y) - f.Y})
		}
		var blue, green, red, count int
		for n := range spots {
			s := &spots[n]
			x, y := f.At(s.Offset)
			column, row := camera.Nearest(x), camera.Nearest(y)
			if !own.spans(s) || column < 0 || row < 0 || column >= picture.Width || row >= picture.Height || mask.Hides(column, row) || own.hidden(x, y) {
				continue
			}
			p := picture.Row(row)[3*column:]
			blue, green, red, count = blue+int(p[0]), green+int(p[1]), red+int(p[2]), count+1
		}
		if full := float32(255 * count); full > 0 {
			f.Colour = fruit.Colour{R: float32(red) / full, G: float32(green) / full, B: float32(blue) / full, A: 1}
		}
	}
}
