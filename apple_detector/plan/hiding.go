package plan

import (
	"math"
	"slices"

	"orchard/apple_detector/geom"
)

// tangent returns the length of the rays that graze a sphere. Where the outlines
// of two overlap, the one with the shorter is in front.
func tangent(s geom.Sphere) float64 {
	return math.Sqrt(s.Centre.Dot(s.Centre) - s.Radius*s.Radius)
}

// settleHiding makes the nearer of two overlapping fruit the one that hides.
// The bodies are sorted from front to back.
func settleHiding(bodies []body) {
	disks := make([]geom.Circle, len(bodies))
	for i := range bodies {
		disks[i] = bodies[i].Circle
		disks[i].Radius *= 1.25 // Off the axis, an outline reaches past its circle.
	}
	for i, j := range geom.Overlapping(disks) {
		front, back := &bodies[i], &bodies[j]
		said := slices.Contains(front.HiddenBy, back.index)
		front.HiddenBy = slices.DeleteFunc(front.HiddenBy, func(k uint32) bool { return k == back.index })
		if (said || outlinesOverlap(front, back)) && !slices.Contains(back.HiddenBy, front.index) {
			back.HiddenBy = append(back.HiddenBy, front.index)
			slices.Sort(back.HiddenBy)
		}
	}
}

// outlinesOverlap says whether the angle between two fruit is less than the sum of their half angles.
func outlinesOverlap(a, b *body) bool {
	const margin = 1.02 // A sliver of overlap is within the radii's error.
	p, q := a.local, b.local
	p.Radius, q.Radius = margin*p.Radius, margin*q.Radius
	return p.Centre.Dot(q.Centre) > tangent(p)*tangent(q)-p.Radius*q.Radius
}
