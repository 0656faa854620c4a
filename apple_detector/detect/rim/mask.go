package rim

import (
	"slices"

	"orchard/apple_detector/geom"
)

// MaskSide is the number of cells a side of a Mask.
const MaskSide = 24

const middle = (MaskSide - 1) / 2.0

// Mask says which pixels show one fruit, and not its neighbour, a leaf or the background.
type Mask struct {
	Around geom.Circle // The mask covers the square around it.
	Logits [MaskSide * MaskSide]float32
}

// Logit returns the log odds that a position in the input shows the fruit.
func (m *Mask) Logit(x, y float64) float64 {
	const surelyNot = -10
	cells := MaskSide / 2 / m.Around.Radius
	u, v := (x-m.Around.X)*cells+middle, (y-m.Around.Y)*cells+middle
	if inside := u >= 0 && v >= 0 && u < MaskSide-1 && v < MaskSide-1; !inside {
		return surelyNot
	}
	column, row := int(u), int(v)
	across, down := float32(u)-float32(column), float32(v)-float32(row)
	l := m.Logits[row*MaskSide+column:][:MaskSide+2]
	upper, lower := l[0]+across*(l[1]-l[0]), l[MaskSide]+across*(l[MaskSide+1]-l[MaskSide])
	return float64(upper + down*(lower-upper))
}

// centre returns the position in the input of a cell's centre.
func (m *Mask) centre(cell int) (x, y float64) {
	step := 2 * m.Around.Radius / MaskSide
	return m.Around.X + (float64(cell%MaskSide)-middle)*step, m.Around.Y + (float64(cell/MaskSide)-middle)*step
}

// Joined returns the mean of this opinion of a fruit and another, on this one's cells.
func (m *Mask) Joined(other *Mask) Mask {
	joined := Mask{Around: m.Around}
	for i, logit := range &m.Logits {
		joined.Logits[i] = (logit + float32(other.Logit(m.centre(i)))) / 2
	}
	return joined
}

// SharedWith returns the part of this mask's fruit that the others claim too.
func (m *Mask) SharedWith(others []*Mask) float64 {
	own, shared := 0, 0
	for i, logit := range &m.Logits {
		if logit > 0 {
			own++
			if slices.ContainsFunc(others, func(other *Mask) bool { return other.Logit(m.centre(i)) > 0 }) {
				shared++
			}
		}
	}
	return float64(shared) / float64(max(1, own))
}
