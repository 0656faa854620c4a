// Package hog describes a patch by Dalal and Triggs's histograms of oriented
// gradients, 2005: 8 x 8 cells of nine unsigned directions, in overlapping
// blocks of 2 x 2 cells. The values are scikit-image's, with L2-Hys blocks.
package hog

import (
	"math"
	"sync"
)

const (
	// Side is the width and height of a patch.
	Side = 48
	// Length is the number of values that describe it: 900.
	Length = blocks * blocks * blockLength

	cellSide    = 8
	cells       = Side / cellSide
	blocks      = cells - 1
	bins        = 9
	blockLength = 4 * bins
)

// Patch is a grey picture, row by row.
type Patch [Side * Side]byte

// Describe fills out with the patch's descriptor. It does not allocate.
func Describe(patch *Patch, out *[Length]float32) {
	var histograms [cells][cells][bins]float32
	binOf := binTable()
	for y := range Side {
		// The border has no gradient across it.
		row := (*[Side]byte)(patch[y*Side:])
		above, below := row, row
		if y > 0 && y < Side-1 {
			above, below = (*[Side]byte)(patch[(y-1)*Side:]), (*[Side]byte)(patch[(y+1)*Side:])
		}
		var padded [Side + 2]byte
		copy(padded[1:], row[:])
		padded[0], padded[Side+1] = row[1], row[Side-2]
		cellRow := &histograms[y/cellSide]
		// Neighbours often share a bin, so taking the cells in turn keeps additions from waiting on each other.
		for column := range cellSide {
			for cell := range cells {
				x := cell*cellSide + column
				gx, gy := int(padded[x+2])-int(padded[x]), int(below[x])-int(above[x])
				cellRow[cell][binOf[gy+255][gx+255]] += sqrt(float32(gx*gx + gy*gy))
			}
		}
	}
	for y := range blocks {
		for x := range blocks {
			block := out[(y*blocks+x)*blockLength:][:blockLength]
			for i := range 4 {
				copy(block[i*bins:], histograms[y+i/2][x+i%2][:])
			}
			normalise(block)
		}
	}
}

// binTable gives the direction of each possible gradient, as [gy+255][gx+255].
var binTable = sync.OnceValue(func() *[511][511]uint8 {
	var table [511][511]uint8
	for y := range table {
		for x := range table[y] {
			halfTurns := math.Atan2(float64(y-255), float64(x-255))/math.Pi + 1
			table[y][x] = uint8(halfTurns*bins) % bins
		}
	}
	return &table
})

// normalise scales a block to unit length, clips it at 0.2, and scales it again.
func normalise(block []float32) {
	const tiny = 1e-10 // An even block stays zero.
	var squares, clipped float32
	for _, v := range block {
		squares += v * v
	}
	// Values that are not negative compare as their bits do, which needs no branch.
	limit := math.Float32bits(0.2 * sqrt(squares))
	for i, v := range block {
		v = math.Float32frombits(min(math.Float32bits(v), limit))
		block[i], clipped = v, clipped+v*v
	}
	scale := 1 / sqrt(clipped+tiny)
	for i := range block {
		block[i] *= scale
	}
}

func sqrt(v float32) float32 { return float32(math.Sqrt(float64(v))) }
