// Package frame turns what cameras and files hold into 8-bit BGR pixels.
package frame

import "gocv.io/x/gocv"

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

// Clone returns a copy of the picture, without padding.
func (m Image) Clone() Image {
	return m.CopyInto(new([]byte))
}

// CopyInto is Clone into a buffer, which grows if it must.
func (m Image) CopyInto(buffer *[]byte) Image {
	packed := ImageIn(buffer, m.Width, m.Height)
	for y := range m.Height {
		copy(packed.Row(y), m.Row(y))
	}
	return packed
}

// Fill gives every byte of some pixels one level.
func Fill(pixels []byte, level byte) {
	for done := copy(pixels, []byte{level}); done < len(pixels); done *= 2 {
		copy(pixels[done:], pixels[:done])
	}
}

// Mat returns the picture for OpenCV, sharing its pixels unless rows are
// padded. The caller closes it, and keeps m alive until then.
func (m Image) Mat() (gocv.Mat, error) {
	if err := CheckSize(m.Width, m.Height); err != nil {
		return gocv.Mat{}, err
	}
	if m.Stride != 3*m.Width {
		m = m.Clone()
	}
	return gocv.NewMatFromBytes(m.Height, m.Width, gocv.MatTypeCV8UC3, m.Pix)
}
