package track

import (
	"math"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/vision/median"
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
	for axis := range missed {
		missed[axis] = make([]float64, 0, len(owners))
	}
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
	}
	var common shift
	for axis, all := range missed {
		common[axis] = median.Of(all)
	}
	for _, k := range t.tracks {
		if !k.matched {
			k.motion.correct(step, common, step, steadyGain)
		}
	}
}
