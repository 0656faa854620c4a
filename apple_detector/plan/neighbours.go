package plan

import (
	"cmp"
	"math"
	"slices"

	"orchard/apple_detector/geom"
	"orchard/apple_detector/settings"
)

const (
	// Fruit touches if the gap is under this share of the smaller one's diameter,
	// which is about how far a real one is from round.
	touchingGap = 0.05

	// Sizes are told apart if they differ by this many standard deviations.
	distinct = 1.5
)

// group finds the fruit that touch, hang together or lie near a corridor.
func group(bodies []body, s settings.Plan) {
	corridorReach := math.Hypot(s.ApproachLength, s.GripperWidth/2)
	disks := make([]geom.Circle, len(bodies))
	leaders := make([]int, len(bodies))
	const usual = 12 // Neighbours. Most lists then need no allocation of their own.
	room := make([]*body, usual*len(bodies))
	for i, b := range bodies {
		disks[i] = geom.Circle{X: b.local.Centre.X, Y: b.local.Centre.Y, Radius: b.local.Radius + max(corridorReach, s.ClusterGap)/2}
		leaders[i], bodies[i].nearby = i, room[i*usual:][:0:usual]
	}
	leader := func(i int) int {
		for leaders[i] != i {
			i, leaders[i] = leaders[i], leaders[leaders[i]]
		}
		return i
	}
	for i, j := range geom.Overlapping(disks) {
		a, b := &bodies[i], &bodies[j]
		gap := a.local.Gap(b.local)
		if gap < corridorReach {
			a.nearby, b.nearby = append(a.nearby, b), append(b.nearby, a)
		}
		if gap < touchingGap*min(a.Diameter, b.Diameter) {
			a.Touching, b.Touching = append(a.Touching, b.index), append(b.Touching, a.index)
		}
		if gap <= s.ClusterGap {
			first, second := leader(i), leader(j)
			leaders[max(first, second)] = min(first, second)
		}
	}
	var clusters [][]*body
	for i := range bodies {
		b := &bodies[i]
		slices.Sort(b.Touching)
		if b.Cluster = bodies[leader(i)].Cluster; b.Cluster == 0 {
			clusters = append(clusters, nil)
			b.Cluster = uint32(len(clusters))
		}
		clusters[b.Cluster-1] = append(clusters[b.Cluster-1], b)
	}
	for _, cluster := range clusters {
		rank(cluster)
	}
}

// rank numbers a cluster's fruit from the largest down. All that cannot be told
// from the largest of those left share its rank.
func rank(cluster []*body) {
	slices.SortStableFunc(cluster, func(a, b *body) int { return cmp.Compare(b.Diameter, a.Diameter) })
	ranked := uint32(0)
	for i, largest := range cluster {
		if largest.SizeRank != 0 {
			continue
		}
		ranked++
		largest.SizeRank = ranked
		variance := largest.Uncertainty()[3][3]
		for _, b := range cluster[i+1:] {
			if b.SizeRank == 0 && largest.Diameter-b.Diameter < distinct*math.Sqrt(variance+b.Uncertainty()[3][3]) {
				b.SizeRank, b.SizeTied, largest.SizeTied = largest.SizeRank, true, true
				ranked++
			}
		}
	}
}
