// Package plan says which fruit to pick, in what order and from which side.
package plan

import (
	"cmp"
	"slices"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/settings"
)

// body is a fruit that has a measured position.
type body struct {
	local geom.Sphere // In the camera's frame.
	*fruit.Fruit
	index  uint32
	nearby []*body // The fruit that a corridor to this one could meet.
}

// Fruits fills in each fruit's neighbours, cluster, approach and place in the
// order. Where depth shows which of two fruit is in front, it mends HiddenBy.
func Fruits(fruits []fruit.Fruit, view *camera.View, s settings.Plan) {
	bodies := make([]body, 0, len(fruits))
	toCamera := view.Pose.Inverse()
	for i := range fruits {
		f := &fruits[i]
		f.HeldBack, f.ApproachStatus, f.Touching = fruit.ForNoPosition, fruit.Unchecked, []uint32{}
		if f.PositionStatus == fruit.Measured {
			sphere := geom.Sphere{Centre: toCamera.Apply(*f.Position), Radius: f.Diameter / 2}
			bodies = append(bodies, body{local: sphere, Fruit: f, index: uint32(i)})
		}
	}
	slices.SortStableFunc(bodies, func(a, b body) int { return cmp.Compare(tangent(a.local), tangent(b.local)) })
	settleHiding(bodies)
	group(bodies, s)

	// Fruit that can be picked now is numbered as it comes, and the rest after it.
	var search approachSearch
	var later []*body
	order := uint32(0)
	for i := range bodies {
		b := &bodies[i]
		if b.HeldBack = limit(b, s); b.HeldBack != "" {
			continue
		}
		search.find(b, view, s)
		if b.HeldBack = doubt(b, fruits, s); b.HeldBack != "" {
			continue
		}
		if b.ApproachStatus != fruit.Clear || slices.ContainsFunc(b.HiddenBy, func(i uint32) bool { return fruits[i].PickOrder == 0 }) {
			later = append(later, b)
			continue
		}
		order++
		b.PickOrder = order
	}
	for n, b := range later {
		b.PickOrder = order + uint32(n) + 1
	}
}

// limit returns the user's limit that a fruit is outside of, if any.
func limit(b *body, s settings.Plan) fruit.HeldBack {
	p, w, c, reach := b.Position, s.Workspace, b.Colour, b.local.Centre.Norm()
	switch {
	case reach < s.MinRange || reach > s.MaxRange:
		return fruit.ForRange
	case len(w) > 0 && (p.X < w[0] || p.Y < w[1] || p.Z < w[2] || p.X > w[3] || p.Y > w[4] || p.Z > w[5]):
		return fruit.ForWorkspace
	case b.Diameter < s.MinDiameter || b.Diameter > s.MaxDiameter:
		return fruit.ForDiameter
	case float64(c.R-c.G) < s.MinRedness*float64(c.R+c.G) || c.A == 0 && s.MinRedness > -1:
		return fruit.ForColour
	}
	return ""
}

// doubt returns any other reason to hold a fruit back. That of the fruit in front is settled.
func doubt(b *body, fruits []fruit.Fruit, s settings.Plan) fruit.HeldBack {
	u := b.Uncertainty()
	switch {
	case b.State != fruit.Confirmed && b.State != fruit.Untracked:
		return fruit.ForState
	case u[0][0]+u[1][1]+u[2][2] > s.MaxStddev*s.MaxStddev:
		return fruit.ForUncertain
	case b.VisibleFraction < s.MinVisible, slices.ContainsFunc(b.HiddenBy, func(i uint32) bool { return fruits[i].HeldBack != "" }):
		return fruit.ForHidden
	case b.ApproachStatus == fruit.Blocked && len(b.HiddenBy) == 0: // Else picking the fruit in front may open the way.
		return fruit.ForApproach
	}
	return ""
}
