package young

import (
	"cmp"
	"math"
	"slices"

	"orchard/apple_detector/geom"
)

// sameFruit is the share of the smaller disk above which two circles are one
// fruit. Equal fruit one radius apart share 0.39.
const sameFruit = 0.55

// Distinct sorts candidates by score, and keeps one for each fruit.
func Distinct(candidates []Candidate) []Candidate {
	slices.SortFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.Score, a.Score) })
	return dropRepeats(candidates, func(c Candidate) geom.Circle { return c.Circle })
}

// dropRepeats drops, in place, each item that is the same fruit as an earlier one that stays.
func dropRepeats[T any](items []T, circleOf func(T) geom.Circle) []T {
	circles := make([]geom.Circle, len(items))
	for i, item := range items {
		circles[i] = circleOf(item)
	}
	pairs := make([][2]int, 0, 2*len(items))
	for i, j := range geom.Overlapping(circles) {
		if r := min(circles[i].Radius, circles[j].Radius); circles[i].Overlap(circles[j]) > sameFruit*math.Pi*r*r {
			pairs = append(pairs, [2]int{i, j})
		}
	}
	slices.SortFunc(pairs, func(a, b [2]int) int { return a[0] - b[0] })
	dropped := make([]bool, len(items))
	for _, pair := range pairs {
		dropped[pair[1]] = dropped[pair[1]] || !dropped[pair[0]]
	}
	kept := items[:0]
	for i, item := range items {
		if !dropped[i] {
			kept = append(kept, item)
		}
	}
	return kept
}
