package pyramid

import (
	"encoding/binary"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/geom"
)

// CutColour is Cut for all three channels, except that what lies beyond the
// picture's edge is given one grey level. The patch may be mirrored left to right.
func (p *Pyramid) CutColour(patch []byte, side int, around geom.Circle, mirrored bool, beyond byte) {
	level := p.Showing(around, 0.354*float64(side))
	c := level.FromInput(around)
	step := 2 * c.Radius / float64(side)
	if c.X < c.Radius || c.Y < c.Radius || c.X+c.Radius > float64(level.Width-1) || c.Y+c.Radius > float64(level.Height-1) {
		frame.Fill(patch, beyond)
	}
	across := step
	if mirrored {
		across = -step
	}
	var columns [LargestPatch]tap
	left, right := side, 0
	for x := range side {
		if at := c.X + (float64(x)-float64(side-1)/2)*across; at >= -0.5 && at <= float64(level.Width)-0.5 {
			columns[x], left, right = tapAt(at, level.Width), min(left, x), x+1
		}
	}
	if left >= right {
		return
	}
	// Each row of the level is sampled once, and kept while the patch's rows need it.
	var rows [2][LargestPatch]lanes
	held := [2]int{-1, -1}
	sampled := func(y int) []lanes {
		out := rows[y&1][left:right]
		if held[y&1] != y {
			held[y&1] = y
			level.sampleRow(out, y, columns[left:right])
		}
		return out
	}
	for y := range side {
		if at := c.Y - c.Radius + (float64(y)+0.5)*step; at >= -0.5 && at <= float64(level.Height)-0.5 {
			row := tapAt(at, level.Height)
			row.blendRows(patch[3*(y*side+left):3*(y*side+right)], sampled(row.first), sampled(row.second))
		}
	}
}

func (l *Level) sampleRow(out []lanes, y int, columns []tap) {
	pixels := l.Pix[y*l.Stride:]
	for x, t := range columns[:len(out)] {
		out[x] = t.blendColours(neighbours(pixels, t.first)).rounded()
	}
}

func (t tap) blendRows(out []byte, upper, lower []lanes) {
	lower = lower[:len(upper)]
	for x := range upper {
		colour, pixel := t.blendColours(upper[x], lower[x]), (*[3]byte)(out[3*x:3*x+3])
		pixel[0], pixel[2], pixel[1] = byte(colour>>8), byte(colour>>24), byte(colour>>40)
	}
}

// Colour returns the blue, green and red at a position on the level, interpolated bilinearly.
func (l *Level) Colour(x, y float64) [3]float32 {
	column, row := tapAt(x, l.Width), tapAt(y, l.Height)
	upper := column.blendColours(neighbours(l.Pix[row.first*l.Stride:], column.first)).rounded()
	lower := column.blendColours(neighbours(l.Pix[row.second*l.Stride:], column.first)).rounded()
	colour := row.blendColours(upper, lower) - halfLevel
	return [3]float32{float32(uint16(colour)) / 256, float32(uint16(colour>>32)) / 256, float32(uint16(colour>>16)) / 256}
}

// lanes holds blue, red and green in 16 bits each, so that one multiplication serves all three.
type lanes uint64

const halfLevel lanes = 0x80_0080_0080 // In 256ths.

// neighbours returns a pixel and the next in memory, from a single load.
func neighbours(pixels []byte, x int) (first, second lanes) {
	var word [8]byte
	if at := 3 * x; at+8 <= len(pixels) {
		word = [8]byte(pixels[at : at+8])
	} else {
		copy(word[:], pixels[at:])
	}
	both := lanes(binary.LittleEndian.Uint64(word[:]))
	return (both&0xff_00ff | both&0xff00<<24), (both>>24&0xff_00ff | both&0xff_0000_0000)
}

// blendColours returns 256ths of a level, with half a level added for rounding.
func (t tap) blendColours(first, second lanes) lanes {
	return first<<8 + (second-first)*lanes(t.share) + halfLevel
}

func (l lanes) rounded() lanes { return l >> 8 & 0xff_00ff_00ff }
