package overlapped

import (
	"cmp"
	"math"
	"slices"

	"orchard/apple_detector/detect/limits"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/settings"
)

// choose keeps the wanted fruit, best first.
func choose(found []fruit.Fruit, s *settings.Detect) []fruit.Fruit {
	slices.SortStableFunc(found, func(a, b fruit.Fruit) int { return cmp.Compare(b.Score, a.Score) })
	circles, repeats := make([]geom.Circle, len(found)), make([]bool, len(found))
	for i := range found {
		circles[i] = found[i].Circle
	}
	for i, j := range geom.Overlapping(circles) {
		better, worse := &found[i], &found[j]
		// A branch across a fruit makes two regions of it, and each may give its circle.
		repeats[j] = repeats[j] || shareWithin(worse, better) > 0.7
		repeats[i] = repeats[i] || isMarkOn(better, worse)
	}
	kept := []fruit.Fruit{}
	for i := range found {
		if f := &found[i]; f.Score >= s.MinScore && len(kept) < s.MaxFruit && !repeats[i] && limits.Admit(f, s) {
			kept = append(kept, *f)
		}
	}
	return kept
}

// isMarkOn tells a highlight or a calyx, which can be rounder than the fruit that it is on.
func isMarkOn(mark, f *fruit.Fruit) bool {
	return f.Radius > 1.7*mark.Radius && f.Score >= 0.5 && shareWithin(mark, f) > 0.9
}

func shareWithin(f, other *fruit.Fruit) float64 {
	return f.Overlap(other.Circle) / (math.Pi * f.Radius * f.Radius)
}
