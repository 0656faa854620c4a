package network

import (
	"cmp"
	"slices"

	"orchard/apple_detector/detect/rim"
	"orchard/apple_detector/geom"
)

// distinctProposals sorts the proposals, surest first, and drops those that
// repeat a surer one, as neighbouring levels of the pyramid do.
func distinctProposals(proposals []proposal) []proposal {
	const sameIoU = 0.6
	slices.SortStableFunc(proposals, func(a, b proposal) int { return cmp.Compare(b.logit, a.logit) })
	return geom.Distinct(proposals, func(p proposal) geom.Circle { return p.Circle }, func(p proposal, kept []proposal) bool {
		return slices.ContainsFunc(kept, func(k proposal) bool { return p.IoU(k.Circle) > sameIoU })
	})
}

// distinctFruit sorts measured candidates, best first, and keeps one for each fruit.
// Pixels belong to one fruit only: that drops a cluster taken for a large fruit, and a
// patch of skin taken for a small one, yet keeps a fruit that is mostly behind another.
func distinctFruit(candidates []*candidate) []*candidate {
	const sameIoU, sameShare = 0.65, 0.45
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return cmp.Compare(b.fruit.Score, a.fruit.Score) })
	var masks []*rim.Mask
	return geom.Distinct(candidates, func(c *candidate) geom.Circle { return c.fruit.Circle }, func(c *candidate, kept []*candidate) bool {
		masks = masks[:0]
		for _, k := range kept {
			if c.fruit.IoU(k.fruit.Circle) > sameIoU {
				return true
			}
			masks = append(masks, &k.verdict.Mask)
		}
		return c.verdict.Mask.SharedWith(masks) > sameShare
	})
}
