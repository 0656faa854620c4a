package main

import (
	"math"
	"slices"
	"testing"

	"orchard/apple_detector/vision/hog"
)

// stripes has columns of grey levels 0 and 3 of 16 in turn.
func stripes() *hog.Patch {
	var patch hog.Patch
	for i := range patch {
		patch[i] = byte(i % 2 * 48)
	}
	return &patch
}

func TestGLCMOfStripes(t *testing.T) {
	got := glcm(stripes())
	for from, want := range map[int][]float32{0: {9, -1, 0.5, 0.25}, 8: {0, 1, 0.5, 1}} { // Across, and along.
		if !slices.EqualFunc(got[from:from+4], want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }) {
			t.Errorf("from %d: got %v, want %v", from, got[from:from+4], want)
		}
	}
}

func TestLBPOfStripes(t *testing.T) {
	// A dark pixel has no darker neighbour, which is the last uniform pattern. A bright one's pattern changes four times.
	want := make([]float32, lbpBins)
	want[0], want[lbpBins-1] = float32(math.Sqrt(128)), float32(math.Sqrt(128))
	if middle := lbp(stripes())[4*lbpBins:][:lbpBins]; !slices.Equal(middle, want) {
		t.Errorf("got %v", middle)
	}
}
