package plan

import (
	"math"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
)

const (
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
			ray := geom.Vec{X: u, Y: v, Z: 1}
			if z > w.far || z > 0 && b.shows(ray, z) {
				continue
			}
			near, far, ok := c.crossing(ray)
			if !ok {
				continue
			}
			if z == 0 {
				if z = speckle(view, column, row); b.shows(ray, z) {
					continue
				}
			}
			switch {
			case z > far:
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
	nearest, missing := math.Inf(1), 0
	for _, offset := range [...][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
		if z := view.DepthAt(x+offset[0], y+offset[1]); z > 0 {
			nearest = min(nearest, z)
		} else if missing++; missing == 2 {
			return 0
		}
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
