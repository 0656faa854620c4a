package camera

import (
	"encoding/binary"
	"math"
)

// Depth is a depth image, read where it lies: few of its pixels are ever needed.
// Pixel (x, y) starts at Data[y*Stride+x*size], where size is 2, or 4 if Float.
type Depth struct {
	Data          []byte
	Width, Height int
	Stride        int
	Float         bool // Pixels are float32, not uint16.
	BigEndian     bool
	Unit          float64 // Metres a count: 0.001 for 16UC1, 1 for 32FC1.
}

// At returns the depth along the optical axis in metres, or 0 where there is
// none: outside the image, or at a zero, negative, infinite or NaN pixel.
func (d *Depth) At(x, y int) float64 {
	if uint(x) >= uint(d.Width) || uint(y) >= uint(d.Height) {
		return 0
	}
	row := d.Data[y*d.Stride:]
	if !d.Float {
		if d.BigEndian {
			return float64(binary.BigEndian.Uint16(row[2*x:])) * d.Unit
		}
		return float64(binary.LittleEndian.Uint16(row[2*x:])) * d.Unit
	}
	bits := binary.LittleEndian.Uint32(row[4*x:])
	if d.BigEndian {
		bits = binary.BigEndian.Uint32(row[4*x:])
	}
	if z := math.Float32frombits(bits); z > 0 && z <= math.MaxFloat32 {
		return float64(z) * d.Unit
	}
	return 0
}
