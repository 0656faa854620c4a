// Package threshold splits a grey picture in two by the iterative selection of
// Ridler and Calvard, 1978.
package threshold

import "math"

// Histogram counts the pixels of each grey level.
type Histogram [256]int

// Count returns the histogram of pixels.
func Count(pixels []byte) (h Histogram) {
	for _, p := range pixels {
		h[p]++
	}
	return h
}

// Iterative returns the level above which pixels are foreground. It starts at
// the mean, and moves to halfway between the two classes' means until a step
// is no more than tolerance. A picture of one level has no foreground.
func (h *Histogram) Iterative(tolerance float64) float64 {
	level := h.mean(0, len(h))
	// The steps all go one way, so each split is tried at most once.
	for range h {
		split := int(level) + 1
		next := (h.mean(0, split) + h.mean(split, len(h))) / 2
		step := math.Abs(next - level)
		if level = next; step <= tolerance {
			break
		}
	}
	return level
}

// mean returns the mean of the levels in [from, to); of none, the level just below them.
func (h *Histogram) mean(from, to int) float64 {
	var count, sum int
	for level := from; level < to; level++ {
		count += h[level]
		sum += h[level] * level
	}
	if count == 0 {
		return float64(max(from-1, 0))
	}
	return float64(sum) / float64(count)
}
