package pyramid

import "orchard/apple_detector/geom"

// CutColour is Cut for all three channels, except that what lies beyond the
// picture's edge is given one grey level. The patch may be mirrored left to right.
func (p *Pyramid) CutColour(patch []byte, side int, around geom.Circle, mirrored bool, beyond byte) {
	level := p.Showing(around, 0.354*float64(side))
	c := level.FromInput(around)
	step := 2 * c.Radius / float64(side)
	if c.X < c.Radius || c.Y < c.Radius || c.X+c.Radius > float64(level.Width-1) || c.Y+c.Radius > float64(level.Height-1) {
		for i := range patch {
			patch[i] = beyond
		}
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
	// Each row of the level is sampled once, and kept while the patch's rows need it.
	var rows [2][LargestPatch]lanes
	held := [2]int{-1, -1}
	sampled := func(y int) *[LargestPatch]lanes {
		out := &rows[y&1]
		if held[y&1] != y {
			held[y&1] = y
			for x, row := left, level.Row(y); x < right; x++ {
				t := &columns[x]
				out[x] = t.blendColours(spread(row, t.first), spread(row, t.second)).rounded()
			}
		}
		return out
	}
	for y := range side {
		at := c.Y - c.Radius + (float64(y)+0.5)*step
		if at < -0.5 || at > float64(level.Height)-0.5 {
			continue
		}
		row := tapAt(at, level.Height)
		upper, lower, out := sampled(row.first), sampled(row.second), patch[3*y*side:][:3*side]
		for x := left; x < right; x++ {
			colour, pixel := row.blendColours(upper[x], lower[x]), (*[3]byte)(out[3*x:3*x+3])
			pixel[0], pixel[1], pixel[2] = byte(colour>>8), byte(colour>>24), byte(colour>>40)
		}
	}
}

// Colour returns the blue, green and red at a position on the level, interpolated bilinearly.
func (l *Level) Colour(x, y float64) [3]float32 {
	column, row := tapAt(x, l.Width), tapAt(y, l.Height)
	across := func(y int) lanes {
		pixels := l.Pix[y*l.Stride:]
		return column.blendColours(spread(pixels, column.first), spread(pixels, column.second)).rounded()
	}
	colour := row.blendColours(across(row.first), across(row.second))
	return [3]float32{float32(uint16(colour)) / 256, float32(uint16(colour>>16)) / 256, float32(uint16(colour>>32)) / 256}
}

// lanes holds blue, green and red in 16 bits each, so that one multiplication serves all three.
type lanes uint64

func spread(row []byte, x int) lanes {
	pixel := (*[3]byte)(row[3*x : 3*x+3])
	return lanes(pixel[2])<<32 | lanes(pixel[1])<<16 | lanes(pixel[0])
}

// blendColours returns 256ths of a level, with half a level added for rounding.
func (t tap) blendColours(first, second lanes) lanes {
	return first<<8 + (second-first)*lanes(t.share) + 0x80_0080_0080
}

func (l lanes) rounded() lanes { return l >> 8 & 0xff_00ff_00ff }
