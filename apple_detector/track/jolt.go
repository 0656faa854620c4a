package track

import (
	"math"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
)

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
	offers := make([]offer, 0, maxOffers)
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
