package frame

import (
	"errors"
	"fmt"
)

// The largest picture that is accepted. Sizes are checked before memory is taken.
const (
	MaxPixels = 120_000_000
	MaxSide   = 32_000 // OpenCV holds some coordinates in 16 bits.
)

// ErrMono is the reason for refusing a picture without colour.
var ErrMono = errors.New("the picture is monochrome, so colour detection is impossible")

// CheckSize says why a picture of this size is refused, if it is.
func CheckSize(width, height int) error {
	if width < 1 || height < 1 {
		return fmt.Errorf("the image is empty (%d x %d)", width, height)
	}
	if width > MaxSide || height > MaxSide || width*height > MaxPixels {
		return fmt.Errorf("%d x %d pixels is past the limit of %d million pixels and %d a side",
			width, height, MaxPixels/1_000_000, MaxSide)
	}
	return nil
}
