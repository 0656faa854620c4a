package geom

import (
	"cmp"
	"iter"
	"slices"
)

// Overlapping yields the indices of each pair of disks that meet, lower first.
// It sweeps from left to right, and so compares only disks that share a column.
func Overlapping(disks []Circle) iter.Seq2[int, int] {
	type edge struct {
		left  float64
		index int
	}
	return func(yield func(int, int) bool) {
		edges := make([]edge, len(disks))
		for i, d := range disks {
			edges[i] = edge{d.X - d.Radius, i}
		}
		slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(a.left, b.left) })
		for k, e := range edges {
			a := disks[e.index]
			for _, later := range edges[k+1:] {
				if later.left > a.X+a.Radius {
					break
				}
				b := disks[later.index]
				dx, dy, reach := a.X-b.X, a.Y-b.Y, a.Radius+b.Radius
				if dx*dx+dy*dy <= reach*reach && !yield(min(e.index, later.index), max(e.index, later.index)) {
					return
				}
			}
		}
	}
}
