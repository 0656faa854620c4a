package locate

import (
	"math"
	"math/bits"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
)

const (
	sectorCount = 16
	spotCount   = 144

	// The share of the radius within which a fruit is sampled. Farther out, its
	// pixels mix with the background and its surface is too steep for depth cameras.
	inner = 0.88
)

// sectors is a set of the equal slices of a disk.
type sectors uint16

// sectorOf returns the slice that holds a direction. The slices are not numbered
// in order, which spares an arc tangent.
func sectorOf(o geom.Offset) sectors {
	const tanSixteenth = math.Sqrt2 - 1
	across, down := math.Abs(o.X), math.Abs(o.Y)
	negative := func(x float64) uint64 { return math.Float64bits(x) >> 63 }
	nearAnAxis := negative(across-tanSixteenth*down) | negative(down-tanSixteenth*across)
	return 1 << (negative(o.X) | negative(o.Y)<<1 | negative(across-down)<<2 | nearAnAxis<<3)
}

func (s sectors) count() int { return bits.OnesCount16(uint16(s)) }

// spot is a place in the unit disk.
type spot struct {
	geom.Offset
	bulge  float64 // Of the unit sphere towards the camera there.
	sector sectors
}

// spots cover the inner disk evenly, so that a fruit costs the same whatever its size.
var spots = func() (all [spotCount]spot) {
	for i, seed := range geom.Sunflower(spotCount) {
		x, y := inner*seed.X, inner*seed.Y
		all[i] = spot{geom.Offset{X: x, Y: y}, math.Sqrt(1 - x*x - y*y), sectorOf(seed)}
	}
	return all
}()

// ownPart is the part of a fruit's disk that most likely shows the fruit itself:
// the slices whose rim was seen, less the fruit in front.
type ownPart struct {
	all  []fruit.Fruit
	f    *fruit.Fruit
	seen sectors
}

// spans says whether a spot is in one of the part's slices. With no rim at all, every spot is.
func (o ownPart) spans(s *spot) bool { return o.seen == 0 || o.seen&s.sector != 0 }

// hidden says whether a fruit in front covers a pixel.
func (o ownPart) hidden(x, y float64) bool {
	for _, i := range o.f.HiddenBy {
		if front := &o.all[i]; front.Distance(x, y) < front.Radius+1 {
			return true
		}
	}
	return false
}
