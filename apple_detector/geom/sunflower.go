package geom

import "math"

// Offset is a place relative to a circle's centre, in radii.
type Offset struct{ X, Y float64 }

// Sunflower returns places that cover the unit disk evenly, as a sunflower's seeds do.
func Sunflower(count int) []Offset {
	seeds := make([]Offset, count)
	for i := range seeds {
		radius := math.Sqrt((float64(i) + 0.5) / float64(count))
		sin, cos := math.Sincos(float64(i) * math.Pi * (3 - math.Sqrt(5)))
		seeds[i] = Offset{radius * cos, radius * sin}
	}
	return seeds
}

// Ring returns the middles of the unit circle's equal arcs, from +x towards +y.
func Ring(count int) []Offset {
	ring := make([]Offset, count)
	for i := range ring {
		ring[i].Y, ring[i].X = math.Sincos((float64(i) + 0.5) * 2 * math.Pi / float64(count))
	}
	return ring
}

// At returns the position of an offset from the circle's centre.
func (c Circle) At(o Offset) (x, y float64) { return c.X + c.Radius*o.X, c.Y + c.Radius*o.Y }
