package relate

import (
	"math"
	"math/bits"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
)

// rim is a set of a circle's 64 sectors, from +x towards +y.
type rim uint64

const (
	sectors     = 64
	sectorAngle = 2 * math.Pi / sectors
)

var directions = geom.Ring(sectors)

// seenRim returns the sectors that the contour covers, bridging gaps of up to two.
func seenRim(f *fruit.Fruit) rim {
	var r rim
	for _, p := range f.Contour {
		r |= 1 << (int(math.Atan2(float64(p.Y)-f.Y, float64(p.X)-f.X)/sectorAngle+sectors) & (sectors - 1))
	}
	r |= r.turned(1) | r.turned(-1)
	return r & r.turned(1) & r.turned(-1)
}

// rimWhere returns the sectors in whose middle the test holds.
func rimWhere(c geom.Circle, test func(x, y float64) bool) rim {
	var r rim
	for i, d := range directions {
		if test(c.At(d)) {
			r |= 1 << i
		}
	}
	return r
}

func (r rim) turned(by int) rim { return rim(bits.RotateLeft64(uint64(r), by)) }

func (r rim) count() int { return bits.OnesCount64(uint64(r)) }

// seenInside returns the share that was seen of the stretch of c that runs inside
// other. Where the two circles nearly meet, an edge could be either's and does not count.
func (r rim) seenInside(c, other geom.Circle) float64 {
	depth := other.Radius - max(1, 0.04*min(c.Radius, other.Radius))
	inside := rimWhere(c, func(x, y float64) bool { return other.Distance(x, y) < depth })
	return float64((r & inside).count()) / float64(max(1, inside.count()))
}

// chord bounds the half-plane x·nx + y·ny > offset.
type chord struct{ nx, ny, offset float64 }

func (c chord) cutsOff(x, y float64) bool { return x*c.nx+y*c.ny > c.offset }

// chords returns the chord of each unbroken stretch of sectors. With no rim
// seen at all, there is nothing to say where a cover ends, and none is returned.
func (r rim) chords(c geom.Circle) []chord {
	var found []chord
	for starts := r &^ r.turned(1); starts != 0; starts &= starts - 1 {
		first := bits.TrailingZeros64(uint64(starts))
		half := float64(bits.TrailingZeros64(uint64(^r.turned(-first)))) * sectorAngle / 2
		ny, nx := math.Sincos(float64(first)*sectorAngle + half)
		found = append(found, chord{nx, ny, c.X*nx + c.Y*ny + c.Radius*math.Cos(half)})
	}
	return found
}
