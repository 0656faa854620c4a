// Package frame turns what cameras and files hold into 8-bit BGR pixels.
package frame

import (
	"fmt"

	"gocv.io/x/gocv"
)

// Image is an 8-bit BGR picture. Pixel (x, y) starts at Pix[y*Stride+3*x].
type Image struct {
	Pix           []byte
	Width, Height int
	Stride        int
}

// NewImage returns a black picture.
func NewImage(width, height int) Image {
	return Image{make([]byte, 3*width*height), width, height, 3 * width}
}

// Row returns the 3*Width bytes of row y.
func (m Image) Row(y int) []byte {
	return m.Pix[y*m.Stride:][:3*m.Width]
}

// Mat returns the picture for OpenCV, sharing its pixels unless rows are
// padded. The caller closes it, and keeps m alive until then.
func (m Image) Mat() (gocv.Mat, error) {
	if m.Width < 1 || m.Height < 1 {
		return gocv.Mat{}, fmt.Errorf("the image is empty (%d x %d)", m.Width, m.Height)
	}
	if m.Stride != 3*m.Width {
		packed := NewImage(m.Width, m.Height)
		for y := range m.Height {
			copy(packed.Row(y), m.Row(y))
		}
		m = packed
	}
	return gocv.NewMatFromBytes(m.Height, m.Width, gocv.MatTypeCV8UC3, m.Pix)
}
