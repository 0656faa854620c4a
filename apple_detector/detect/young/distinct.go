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
	return geom.Distinct(items, circleOf, func(item T, kept []T) bool {
		c := circleOf(item)
		return slices.ContainsFunc(kept, func(earlier T) bool {
			k := circleOf(earlier)
			r := min(k.Radius, c.Radius)
			return k.Overlap(c) > sameFruit*math.Pi*r*r
		})
	})
}
