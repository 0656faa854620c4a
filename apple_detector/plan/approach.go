package plan

import (
	"math"
	"slices"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/settings"
)

// The directions tried: the line of sight, then so many rings of so many about it.
const tiltRings, tiltsARing = 3, 8

// approachSearch finds approaches, reusing its buffer.
type approachSearch struct {
	// The points that blocked earlier directions. They block most later ones
	// too, which saves reading depth again.
	obstacles []geom.Vec
}

// find gives a fruit the clear approach that is nearest to the line of sight, or says that there is none.
func (a *approachSearch) find(b *body, view *camera.View, s settings.Plan) {
	a.obstacles = a.obstacles[:0]
	b.ApproachStatus = fruit.Blocked
	sight := b.local.Centre.Unit()
	right, down := sight.Across()
	for i := range 1 + tiltRings*tiltsARing {
		ring := (i + tiltsARing - 1) / tiltsARing
		sinTilt, cosTilt := math.Sincos(s.MaxTilt * math.Pi / 180 * float64(ring) / tiltRings)
		// Each ring starts from below, the side away from the stalk.
		sin, cos := math.Sincos(2 * math.Pi * float64(i-1) / tiltsARing)
		direction := sight.Scale(cosTilt).Sub(down.Scale(sinTilt * cos)).Add(right.Scale(sinTilt * sin))
		c := corridor{b.local.Centre, direction, s.ApproachLength, s.GripperWidth / 2}
		switch a.check(&c, b, view, s.MaxUnknown) {
		case fruit.Clear:
			b.approachBy(&c, view.Pose)
			return
		case fruit.Unknown:
			b.ApproachStatus = fruit.Unknown
		}
	}
}

// approachBy gives a fruit a clear corridor's direction and poses.
func (b *body) approachBy(c *corridor, camera geom.Pose) {
	preGrasp := camera.Mul(geom.Pose{Position: c.start(), Orientation: geom.Facing(c.direction)})
	all := &struct { // One allocation.
		direction       geom.Vec
		preGrasp, grasp geom.Pose
	}{camera.Orientation.Rotate(c.direction), preGrasp, geom.Pose{Position: *b.Position, Orientation: preGrasp.Orientation}}
	b.ApproachStatus, b.Approach, b.PreGrasp, b.Grasp = fruit.Clear, &all.direction, &all.preGrasp, &all.grasp
}

// check says whether a corridor is free of other fruit, and of all that depth shows.
func (a *approachSearch) check(c *corridor, b *body, view *camera.View, maxUnknown float64) fruit.ApproachStatus {
	if slices.ContainsFunc(b.nearby, func(other *body) bool { return c.meets(other.local) }) {
		return fruit.Blocked
	}
	inside := 0
	for _, p := range a.obstacles {
		if c.meets(geom.Sphere{Centre: p}) {
			if inside++; inside == minObstacle {
				return fruit.Blocked
			}
		}
	}
	return a.scan(c, b, view, maxUnknown)
}
