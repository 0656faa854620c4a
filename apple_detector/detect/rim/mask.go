package rim

import (
	"slices"

	"orchard/apple_detector/geom"
)

// MaskSide is the number of cells a side of a Mask.
const MaskSide = 24

// Mask says which pixels show one fruit, and not its neighbour, a leaf or the background.
type Mask struct {
	Around geom.Circle // The mask covers the square around it.
	Logits [MaskSide * MaskSide]float32
}

// Logit returns the log odds that a position in the input shows the fruit.
func (m *Mask) Logit(x, y float64) float64 {
	const surelyNot = -10
	cells := MaskSide / 2 / m.Around.Radius
	u, v := (x-m.Around.X)*cells+(MaskSide-1)/2.0, (y-m.Around.Y)*cells+(MaskSide-1)/2.0
	if inside := u >= 0 && v >= 0 && u < MaskSide-1 && v < MaskSide-1; !inside {
		return surelyNot
	}
	column, row := int(u), int(v)
	across, down := float32(u)-float32(column), float32(v)-float32(row)
	l := m.Logits[row*MaskSide+column:][:MaskSide+2]
	upper, lower := l[0]+across*(l[1]-l[0]), l[MaskSide]+across*(l[MaskSide+1]-l[MaskSide])
	return float64(upper + down*(lower-upper))
}

// SharedWith returns the part of this mask's fruit that the other claims too.
func (m *Mask) SharedWith(others []*Mask) float64 {
	step := 2 * m.Around.Radius / MaskSide
	own, shared := 0, 0
	for i, logit := range &m.Logits {
		if logit > 0 {
			own++
			if slices.ContainsFunc(others, func(other *Mask) bool {
				return other.Logit(m.Around.X+(float64(i%MaskSide)-(MaskSide-1)/2.0)*step, m.Around.Y+(float64(i/MaskSide)-(MaskSide-1)/2.0)*step) > 0
			}) {
				shared++
			}
		}
	}
	return float64(shared) / float64(max(1, own))
}

// Average joins another opinion of the same fruit to this one.
func (m *Mask) Average(other *Mask) {
	step := 2 * m.Around.Radius / MaskSide
	for i := range &m.Logits {
		m.Logits[i] = (m.Logits[i] + float32(other.Logit(m.Around.X+(float64(i%MaskSide)-(MaskSide-1)/2.0)*step, m.Around.Y+(float64(i/MaskSide)-(MaskSide-1)/2.0)*step))) / 2
	}
}
