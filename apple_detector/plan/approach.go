package plan

import (
	"math"
	"slices"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/settings"
)

const (
	// The directions tried: the line of sight, then so many rings of so many about it.
	tiltRings, tiltsARing = 3, 8

	// Depth is read this many metres apart, so no thicker twig slips between.
	spacing = 0.004

	// The most rays along a side of a corridor's window, for one that fills the view.
	maxRays = 200

	// Fewer points than this in a corridor are taken for noise.
	minObstacle = 3

	// How far beyond its sphere a fruit's own pixels may lie: in radii for its
	// shape, and as a share of range for depth's noise.
	ownShape, ownNoise = 0.15, 0.012
)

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
			turn := geom.Facing(direction)
			b.ApproachStatus = fruit.Clear
			b.Approach = new(view.Pose.Orientation.Rotate(direction))
			b.PreGrasp = new(view.Pose.Mul(geom.Pose{Position: c.start(), Orientation: turn}))
			b.Grasp = &geom.Pose{Position: *b.Position, Orientation: b.PreGrasp.Orientation}
			return
		case fruit.Unknown:
			b.ApproachStatus = fruit.Unknown
		}
	}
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

// scan reads depth along a grid of rays through a corridor. A ray is free if
// depth lies beyond the corridor or on the fruit. It is unknown if there is no
// depth, or if something nearer hides the corridor.
func (a *approachSearch) scan(c *corridor, b *body, view *camera.View, maxUnknown float64) fruit.ApproachStatus {
	w := c.window()
	if w.near <= 0 {
		return fruit.Unknown
	}
	calibration := view.Calibration
	step := max(spacing/w.far, 1/calibration.Fx, max(w.right-w.left, w.bottom-w.top)/maxRays)
	// The corridor's far end is the least of it that the camera sees.
	allowed := maxUnknown * math.Pi * c.radius * c.radius / (c.end.Z * c.end.Z * step * step)
	if maxUnknown == 1 {
		allowed = math.Inf(1)
	}
	inside, unknown := 0, 0.0
	for v := w.top + step/2; v < w.bottom; v += step {
		for u := w.left + step/2; u < w.right; u += step {
			x, y := calibration.Pixel(u, v)
			column, row := camera.Nearest(x), camera.Nearest(y)
			z := view.DepthAt(column, row)
			if z == 0 {
				z = speckle(view, column, row)
			}
			ray := geom.Vec{X: u, Y: v, Z: 1}
			if z > w.far || b.shows(ray, z) {
				continue
			}
			switch near, far, ok := c.crossing(ray); {
			case !ok || z > far:
			case z >= near && z > 0:
				a.obstacles = append(a.obstacles, ray.Scale(z))
				if inside++; inside == 4*minObstacle { // Enough to rule out other directions.
					return fruit.Blocked
				}
			default:
				unknown++
			}
		}
		if unknown > allowed {
			break
		}
	}
	switch {
	case inside >= minObstacle:
		return fruit.Blocked
	case unknown > allowed:
		return fruit.Unknown
	}
	return fruit.Clear
}

// speckle returns the nearest depth beside a lone missing pixel, or 0 if the hole is larger.
func speckle(view *camera.View, x, y int) float64 {
	nearest, known := math.Inf(1), 0
	for _, offset := range [...][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
		if z := view.DepthAt(x+offset[0], y+offset[1]); z > 0 {
			nearest, known = min(nearest, z), known+1
		}
	}
	if known < 3 {
		return 0
	}
	return nearest
}

// shows says whether a ray, with its depth or 0, ends on the fruit itself.
func (b *body) shows(ray geom.Vec, z float64) bool {
	centre, radius := b.local.Centre, b.local.Radius*(1+ownShape)
	// Where the ray meets the widened sphere, a z² - 2 half z + k is zero.
	a, half := ray.Dot(ray), ray.Dot(centre)
	discriminant := half*half - a*(centre.Dot(centre)-radius*radius)
	if discriminant < 0 {
		return false
	}
	if z == 0 { // Gloss and steepness make holes on fruit that the picture shows to be in plain view.
		return b.VisibleFraction > 0.95
	}
	return z > (half-math.Sqrt(discriminant))/a-ownNoise*z
}
