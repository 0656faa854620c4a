package track

import (
	"cmp"
	"math"
	"slices"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/settings"
)

const (
	// How fast, in metres a second, a camera may near a fruit.
	maxSpeed = 1.0

	// The most that a circle's log radius may differ from its forecast's.
	maxGrowth = 0.5
)

// forecast is where a track may appear in this frame.
type forecast struct {
	track  *track
	circle geom.Circle
	gate   float64 // How far from there it may be, in pixels.

	reach, reachGate float64 // The same for its distance from the camera; 0 if unknown.
	penalty          float64
}

// match returns each fruit's track, or nil for a new fruit. Matching is done in
// the image, so that it goes on when depth fails; the surest pairs go first.
func (t *Tracker) match(fruits []fruit.Fruit, f Frame, step float64, s settings.Track) []*track {
	forecasts := t.forecast(fruits, f, step, s)
	disks := make([]geom.Circle, 0, len(fruits)+len(forecasts))
	for i := range fruits {
		disks = append(disks, geom.Circle{X: fruits[i].X, Y: fruits[i].Y})
	}
	for _, c := range forecasts {
		disks = append(disks, geom.Circle{X: c.circle.X, Y: c.circle.Y, Radius: c.gate})
	}
	type pair struct {
		fruit int
		track *track
		cost  float64
	}
	pairs := make([]pair, 0, len(forecasts))
	for i, j := range geom.Overlapping(disks) {
		if i < len(fruits) && j >= len(fruits) {
			c := forecasts[j-len(fruits)]
			if cost, ok := c.cost(&fruits[i], f); ok {
				pairs = append(pairs, pair{i, c.track, cost})
			}
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Compare(a.cost, b.cost) })

	owners := make([]*track, len(fruits))
	for _, p := range pairs {
		if owners[p.fruit] == nil && !p.track.matched {
			owners[p.fruit], p.track.matched = p.track, true
		}
	}
	return owners
}

// forecast says where the tracks may appear: by their place in the world, and by
// their motion in the image, which also follows a fruit that the gripper carries.
func (t *Tracker) forecast(fruits []fruit.Fruit, f Frame, step float64, s settings.Track) []forecast {
	recent := make([]geom.Circle, 0, len(fruits))
	for _, k := range t.tracks {
		if k.misses == 1 {
			recent = append(recent, k.motion.after(step))
		}
	}
	by := jolt(fruits, recent)

	forecasts := make([]forecast, 0, 2*len(recent))
	for _, k := range t.tracks {
		penalty := 0.0
		if k.anchored() && f.Fixed && f.View.Calibration != nil {
			sphere := k.place.seenFrom(f.View)
			if circle, ok := f.View.Calibration.Circle(sphere); ok {
				slack := sphere.Radius + 3*s.HandEyeError
				forecasts = append(forecasts, forecast{k, circle, circle.Radius * slack / sphere.Radius, sphere.Centre.Norm(), slack, 0})
			}
			if penalty = 0.5; k.misses > maxTentativeMisses && !k.claimed() {
				continue
			}
		}
		if k.misses == 1 || k.unseen-step <= s.MissingTime {
			circle, hidden := by.apply(k.motion.after(step), 1), min(k.unseen, 1)
			gate := circle.Radius*(1+hidden) + hidden*k.motion.speed.length()/2
			forecasts = append(forecasts, forecast{k, circle, gate, k.reach, maxSpeed * k.unseen, penalty})
		}
	}
	return forecasts
}

// cost says how poorly a fruit within the gate fits the forecast, or that it cannot be that fruit.
func (c forecast) cost(sighting *fruit.Fruit, f Frame) (float64, bool) {
	by := shiftBetween(c.circle, sighting.Circle)
	cost := c.penalty + by.length()/c.circle.Radius + 2*math.Abs(by[2])
	if !c.track.confirmed { // A fruit's doubled circle must not take over from it.
		cost += 0.5
	}
	if reach := reachOf(sighting, f); reach > 0 && c.reach > 0 {
		u := sighting.Uncertainty()
		off := math.Abs(reach - c.reach)
		if off > c.reachGate+sighting.Diameter/2+3*math.Sqrt(u[0][0]+u[1][1]+u[2][2]) {
			return 0, false
		}
		cost += off / (c.reachGate + sighting.Diameter)
	}
	return cost, math.Abs(by[2]) < maxGrowth
}
