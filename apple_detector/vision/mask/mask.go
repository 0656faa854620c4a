// Package mask cleans binary pictures and measures their connected regions.
package mask

import (
	"image"
	"slices"

	"gocv.io/x/gocv"
)

// On is the value of a set pixel; the others are 0.
const On = 255

// Mask is a binary picture, row by row without padding.
type Mask struct {
	Pix           []byte
	Width, Height int
}

// Of returns a mask that shares the pixels of a continuous 8-bit Mat of one channel.
func Of(mat gocv.Mat) Mask { return Mask{mat.DataPtrUint8(), mat.Cols(), mat.Rows()} }

// Reset clears the mask and gives it a size, keeping its memory if that is enough.
func (m *Mask) Reset(width, height int) {
	*m = Mask{slices.Grow(m.Pix[:0], width*height)[:width*height], width, height}
	clear(m.Pix)
}

// Row returns the pixels of row y.
func (m Mask) Row(y int) []byte { return m.Pix[y*m.Width:][:m.Width] }

// Mat returns a Mat that shares the pixels of a mask that is not empty. The
// caller closes it, and keeps m alive until then.
func (m Mask) Mat() gocv.Mat {
	mat, err := gocv.NewMatFromBytes(m.Height, m.Width, gocv.MatTypeCV8UC1, m.Pix)
	if err != nil {
		panic("mask: " + err.Error())
	}
	return mat
}

// Open removes whatever a disk of the given radius does not fit into.
func (m Mask) Open(radius int) { m.morph(gocv.MorphOpen, radius) }

// Dilate sets every pixel within radius of a set one.
func (m Mask) Dilate(radius int) { m.morph(gocv.MorphDilate, radius) }

func (m Mask) morph(operation gocv.MorphType, radius int) {
	if radius < 1 || len(m.Pix) == 0 {
		return
	}
	// OpenCV's own ellipse is not symmetric under a quarter turn.
	disk := gocv.NewMatWithSize(2*radius+1, 2*radius+1, gocv.MatTypeCV8UC1)
	defer disk.Close()
	element := Of(disk)
	for i := range element.Pix {
		p := image.Pt(i%element.Width-radius, i/element.Width-radius)
		element.Pix[i] = 0
		if p.X*p.X+p.Y*p.Y <= radius*radius {
			element.Pix[i] = 1
		}
	}
	mat := m.Mat()
	defer mat.Close()
	gocv.MorphologyEx(mat, &mat, operation, disk)
}
