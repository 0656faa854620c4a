package main

import (
	"math"
	"math/bits"

	"orchard/apple_detector/vision/hog"
)

// neighbours go once around a pixel.
var neighbours = [8][2]int{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}

const (
	lbpBins  = 59
	lbpCells = 3
)

// lbpBin gives each of the 58 patterns with at most two changes a bin, and the rest bin 0.
var lbpBin = func() (table [256]int) {
	uniform := 0
	for pattern := range table {
		if p := uint8(pattern); bits.OnesCount8(p^bits.RotateLeft8(p, 1)) <= 2 {
			uniform++
			table[pattern] = uniform
		}
	}
	return table
}()

// lbp returns the square roots of the counts of uniform local binary patterns in 3 x 3 cells.
func lbp(patch *hog.Patch) []float32 {
	values := make([]float32, lbpCells*lbpCells*lbpBins)
	for y := 1; y < hog.Side-1; y++ {
		for x := 1; x < hog.Side-1; x++ {
			pattern := 0
			for bit, d := range neighbours {
				if patch[(y+d[1])*hog.Side+x+d[0]] >= patch[y*hog.Side+x] {
					pattern |= 1 << bit
				}
			}
			cell := y*lbpCells/hog.Side*lbpCells + x*lbpCells/hog.Side
			values[cell*lbpBins+lbpBin[pattern]]++
		}
	}
	for i, count := range values {
		values[i] = float32(math.Sqrt(float64(count)))
	}
	return values
}

// glcm returns the contrast, correlation, energy and homogeneity of the
// 16-level co-occurrence matrices of four directions at distances of 1, 2 and 4.
func glcm(patch *hog.Patch) (values []float32) {
	for _, distance := range []int{1, 2, 4} {
		for _, d := range neighbours[:4] {
			values = append(values, cooccurrence(patch, distance*d[0], distance*d[1])...)
		}
	}
	return values
}

func cooccurrence(patch *hog.Patch, dx, dy int) []float32 {
	var matrix [16][16]float64
	share := 0.5 / float64((hog.Side-dy)*(hog.Side-max(dx, -dx)))
	for y := range hog.Side - dy {
		for x := max(0, -dx); x < min(hog.Side, hog.Side-dx); x++ {
			a, b := patch[y*hog.Side+x]/16, patch[(y+dy)*hog.Side+x+dx]/16
			matrix[a][b] += share
			matrix[b][a] += share
		}
	}
	var contrast, energy, homogeneity, mean, square float64
	for i, row := range matrix {
		for j, p := range row {
			step := math.Abs(float64(i - j))
			contrast, energy, homogeneity = contrast+p*step*step, energy+p*p, homogeneity+p/(1+step)
			mean, square = mean+p*float64(i), square+p*float64(i*i)
		}
	}
	correlation := 1 - contrast/(2*max(square-mean*mean, 1e-9)) // As the matrix is symmetric.
	return []float32{float32(contrast), float32(correlation), float32(energy), float32(homogeneity)}
}
