package hough

import (
	"image"
	"math"
	"slices"
)

// edge is a pixel on the crest of the gradient.
type edge struct {
	x, y   int32
	dx, dy float32 // The unit gradient, towards the brighter side.
}

type gradient struct {
	x, y    int16
	squared int32
}

// findEdges keeps the crest pixels whose gradient exceeds a share of the strongest.
func (t *Transform) findEdges(picture *image.Gray, share float64) {
	w, h := t.width, t.height
	least := int32(share * share * float64(t.sobel(picture)))
	t.edges = t.edges[:0]
	t.crests = zeroed(t.crests, w)
	gradients, crests := t.gradients, t.crests
	for y := 1; y < h-1; y++ {
		// No branch predictor foresees a crest, so every pixel is written down, and only a crest is counted.
		count := 0
		for i := y*w + 1; i < (y+1)*w-1; i++ {
			g := gradients[i]
			step := across(g, w)
			// Ties are kept on both sides, so that a mirrored picture has mirrored edges.
			rival := max(least+1, gradients[i-step].squared, gradients[i+step].squared)
			crests[count] = i
			count += int(uint32(rival-1-g.squared) >> 31)
		}
		for _, i := range crests[:count] {
			g := gradients[i]
			unit := 1 / float32(math.Sqrt(float64(g.squared)))
			t.edges = append(t.edges, edge{int32(i - y*w), int32(y), float32(g.x) * unit, float32(g.y) * unit})
		}
	}
}

// sobel fills t.gradients, with zeros on the border, and returns the largest square.
func (t *Transform) sobel(picture *image.Gray) (strongest int32) {
	w := t.width
	t.gradients = zeroed(t.gradients, w*t.height)
	for y := 1; y < t.height-1; y++ {
		above := picture.Pix[(y-1)*picture.Stride:][:w]
		row := picture.Pix[y*picture.Stride:][:w]
		below := picture.Pix[(y+1)*picture.Stride:][:w]
		out := t.gradients[y*w:][:w]
		var sum1, sum2, rise1, rise2 int32 // Of the columns one and two to the left.
		for x := range w {
			sum := int32(above[x]) + 2*int32(row[x]) + int32(below[x])
			rise := int32(below[x]) - int32(above[x])
			if x >= 2 {
				gx, gy := sum-sum2, rise+2*rise1+rise2
				squared := gx*gx + gy*gy
				out[x-1] = gradient{int16(gx), int16(gy), squared}
				strongest = max(strongest, squared)
			}
			sum1, sum2, rise1, rise2 = sum, sum1, rise, rise1
		}
	}
	return strongest
}

// across returns the index step to the one of the eight neighbours that g points at most nearly.
func across(g gradient, width int) int {
	x, y := int(g.x), int(g.y)
	// Each mask is all ones if its difference is negative. Six is about 1/tan²(22.5°).
	level, upright := (6*y*y-x*x)>>63, (6*x*x-y*y)>>63
	sideways := (x*y>>63 | 1) &^ upright
	return level&1 | (width+sideways)&^level
}

// zeroed returns n zeros, in buffer's memory if they fit.
func zeroed[T any](buffer []T, n int) []T {
	buffer = slices.Grow(buffer[:0], n)[:n]
	clear(buffer)
	return buffer
}
