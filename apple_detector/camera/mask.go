package camera

import (
	"image"
	"math"
	"slices"
)

// Mask is the part of the image in which the robot sees itself.
type Mask []image.Rectangle

// NewMask reads rectangles given as left, top, right and bottom, in fractions
// of an image's size.
func NewMask(edges []float64, width, height int) Mask {
	var mask Mask
	scale := func(fraction float64, size int) int { return int(math.Round(fraction * float64(size))) }
	for e := range slices.Chunk(edges, 4) {
		mask = append(mask, image.Rect(scale(e[0], width), scale(e[1], height), scale(e[2], width), scale(e[3], height)))
	}
	return mask
}

// Hides says whether the pixel is masked.
func (m Mask) Hides(x, y int) bool {
	for _, r := range m {
		if image.Pt(x, y).In(r) {
			return true
		}
	}
	return false
}
