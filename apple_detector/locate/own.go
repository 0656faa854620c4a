package locate

import (
	"math"
	"math/bits"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/frame"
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
func sectorOf(x, y float64) sectors {
	const tanSixteenth = math.Sqrt2 - 1
	across, down := math.Abs(x), math.Abs(y)
	number := 0
	for bit, set := range [...]bool{x < 0, y < 0, across < down, min(across, down) < tanSixteenth*max(across, down)} {
		if set {
			number |= 1 << bit
		}
	}
	return 1 << number
}

func (s sectors) count() int { return bits.OnesCount16(uint16(s)) }

// seenSectors returns the slices of a circle that hold some of a rim.
func seenSectors(c geom.Circle, rim []geom.Pixel) sectors {
	var seen sectors
	for i := 0; i < len(rim); i += 1 + len(rim)/(4*sectorCount+1) {
		seen |= sectorOf(float64(rim[i].X)-c.X, float64(rim[i].Y)-c.Y)
	}
	return seen
}

// spot is a place in the unit disk.
type spot struct {
	x, y, radius float64
	sector       sectors
}

// spots cover the inner disk evenly, as a sunflower's seeds do, so that a fruit
// costs the same whatever its size.
var spots = func() (all [spotCount]spot) {
	for i := range all {
		radius := inner * math.Sqrt((float64(i)+0.5)/spotCount)
		x, y := direction(float64(i) * math.Pi * (3 - math.Sqrt(5)))
		all[i] = spot{radius * x, radius * y, radius, sectorOf(x, y)}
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

// holds says whether a spot, which lies at the pixel (x, y), is in the part.
func (o ownPart) holds(s spot, x, y float64) bool {
	if o.seen != 0 && o.seen&s.sector == 0 {
		return false
	}
	for _, i := range o.f.HiddenBy {
		if front := &o.all[i]; front.Distance(x, y) < front.Radius+1 {
			return false
		}
	}
	return true
}

// Colours gives each fruit the mean colour of its own part.
func Colours(fruits []fruit.Fruit, picture frame.Image, mask camera.Mask) {
	for i := range fruits {
		f := &fruits[i]
		own := ownPart{fruits, f, seenSectors(f.Circle, f.Contour)}
		var blue, green, red, full float32
		for _, s := range spots {
			x, y := f.X+s.x*f.Radius, f.Y+s.y*f.Radius
			column, row := camera.Nearest(x), camera.Nearest(y)
			if column < 0 || row < 0 || column >= picture.Width || row >= picture.Height || mask.Hides(column, row) || !own.holds(s, x, y) {
				continue
			}
			p := picture.Row(row)[3*column:]
			blue, green, red, full = blue+float32(p[0]), green+float32(p[1]), red+float32(p[2]), full+255
		}
		if full > 0 {
			f.Colour = fruit.Colour{R: red / full, G: green / full, B: blue / full, A: 1}
		}
	}
}
