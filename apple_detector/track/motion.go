package track

import (
	"math"
	"slices"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
)

// The longest step, in seconds, over which a speed is taken to hold.
const maxCoast = 0.5

// shift is a change of a circle: right and down in pixels, and growth in log radius.
type shift [3]float64

func shiftBetween(from, to geom.Circle) shift {
	return shift{to.X - from.X, to.Y - from.Y, math.Log(to.Radius / from.Radius)}
}

func (s shift) apply(c geom.Circle, k float64) geom.Circle {
	const least, most = 1, 1e4 // A long hidden fruit's growth must not overflow.
	return geom.Circle{X: c.X + k*s[0], Y: c.Y + k*s[1], Radius: min(max(c.Radius*math.Exp(k*s[2]), least), most)}
}

func (s shift) length() float64 { return math.Sqrt(s[0]*s[0] + s[1]*s[1]) }

// motion is where a fruit is in the image, and how it moves there each second.
type motion struct {
	circle geom.Circle
	speed  shift
}

func (m motion) after(step float64) geom.Circle { return m.speed.apply(m.circle, min(step, maxCoast)) }

// correct moves on by a step, with what the forecast missed over so many seconds.
func (m *motion) correct(step float64, missed shift, seconds, gain float64) {
	m.circle = missed.apply(m.after(step), 1)
	for i := range m.speed {
		m.speed[i] += gain * missed[i] / seconds
	}
}

// move brings every track's circle to this frame. Hidden fruit moves as the rest did.
func (t *Tracker) move(fruits []fruit.Fruit, owners []*track, step float64) {
	const steadyGain = 0.2
	var missed [len(shift{})][]float64
	moved := make(map[*track]bool, len(owners))
	for i, k := range owners {
		if k == nil {
			continue
		}
		by := shiftBetween(k.motion.after(step), fruits[i].Circle)
		if k.misses == 1 && k.hits > 1 {
			for axis := range by {
				missed[axis] = append(missed[axis], by[axis])
			}
		}
		k.motion.correct(step, by, k.unseen, max(steadyGain, 1/float64(k.hits)))
		k.motion.circle = fruits[i].Circle
		if k.misses > maxTentativeMisses && k.anchored() { // It was found by its place, and its speed is long out of date.
			k.motion.speed = shift{}
		}
		moved[k] = true
	}
	var common shift
	for axis, all := range missed {
		if slices.Sort(all); len(all) > 0 {
			common[axis] = all[len(all)/2]
		}
	}
	for _, k := range t.tracks {
		if !moved[k] {
			k.motion.correct(step, common, step, steadyGain)
		}
	}
}

// jolt returns the shift of the whole image that no speed foretold, as when an
// arm starts to turn. The best few fruit vote for it. It is zero unless most of
// them are far from every forecast.
func jolt(fruits []fruit.Fruit, forecasts []geom.Circle) shift {
	const (
		maxVoters = 8
		maxOffers = 256
		reach     = 8.0 // In radii, as are the next two.
		loneReach = 3.0
		agreement = 0.5
	)
	type offer struct {
		by    shift
		voter int
	}
	voters := fruits[:min(len(fruits), maxVoters)]
	var offers []offer
	for i := range voters {
		for _, forecast := range forecasts {
			c := voters[i].Circle
			if math.Abs(c.X-forecast.X) < reach*c.Radius && math.Abs(c.Y-forecast.Y) < reach*c.Radius &&
				math.Abs(c.Radius-forecast.Radius) < 0.2*c.Radius {
				offers = append(offers, offer{shift{c.X - forecast.X, c.Y - forecast.Y}, i})
			}
		}
	}
	votes := func(by shift) (count int) {
		last := -1
		for _, o := range offers {
			if o.voter != last && (shift{o.by[0] - by[0], o.by[1] - by[1]}).length() < agreement*voters[o.voter].Radius {
				count, last = count+1, o.voter
			}
		}
		return count
	}
	possible := min(len(voters), len(forecasts))
	var best shift
	most := votes(best)
	if 2*most >= possible {
		return best
	}
	most = max(2*most, possible/2) // What a shift must beat.
	for _, o := range offers[:min(len(offers), maxOffers)] {
		count := votes(o.by)
		if count == 1 && o.by.length() > loneReach*voters[o.voter].Radius {
			continue
		}
		if count > most || count == most && o.by.length() < best.length() {
			best, most = o.by, count
		}
	}
	return best
}
