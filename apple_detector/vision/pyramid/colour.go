package pyramid

import "orchard/apple_detector/geom"

// CutColour is Cut for all three channels, except that what lies beyond the
// picture's edge is given one grey level. The patch may be mirrored left to right.
func (p *Pyramid) CutColour(patch []byte, side int, around geom.Circle, mirrored bool, beyond byte) {
	level := p.Showing(around, 0.354*float64(side))
	c := level.FromInput(around)
	step := 2 * c.Radius / float64(side)
	for i := range patch {
		patch[i] = beyond
	}
	across := step
	if mirrored {
		across = -step
	}
	var columns [LargestPatch]tap
	left, right := side, 0
	for x := range side {
		if at := c.X + (float64(x)-float64(side-1)/2)*across; at >= -0.5 && at <= float64(level.Width)-0.5 {
			t := tapAt(at, level.Width)
			columns[x], left, right = tap{3 * t.first, 3 * t.second, t.share}, min(left, x), x+1
		}
	}
	for y := range side {
		at := c.Y - c.Radius + (float64(y)+0.5)*step
		if at < -0.5 || at > float64(level.Height)-0.5 {
			continue
		}
		row := tapAt(at, level.Height)
		upper, lower, out := level.Row(row.first), level.Row(row.second), patch[3*y*side:][:3*side]
		for x := left; x < right; x++ {
			colour := blendColours(upper, lower, columns[x], row.share)
			out[3*x], out[3*x+1], out[3*x+2] = byte(colour>>8), byte(colour>>24), byte(colour>>40)
		}
	}
}

// Colour returns the blue, green and red at a position on the level, interpolated bilinearly.
func (l *Level) Colour(x, y float64) [3]float32 {
	column, row := tapAt(x, l.Width), tapAt(y, l.Height)
	colour := blendColours(l.Row(row.first), l.Row(row.second), tap{3 * column.first, 3 * column.second, column.share}, row.share)
	return [3]float32{float32(uint16(colour)) / 256, float32(uint16(colour>>16)) / 256, float32(uint16(colour>>32)) / 256}
}

// blendColours interpolates three channels at once, each in 256ths in 16 bits of one word.
func blendColours(upper, lower []byte, column tap, lowerShare int) uint64 {
	const half = 0x80_0080_0080
	both := (column.share*lowerShare + 128) >> 8
	return half + spread(upper, column.first)*uint64(256-column.share-lowerShare+both) +
		spread(upper, column.second)*uint64(column.share-both) +
		spread(lower, column.first)*uint64(lowerShare-both) +
		spread(lower, column.second)*uint64(both)
}

func spread(row []byte, at int) uint64 {
	pixel := (*[3]byte)(row[at : at+3])
	return uint64(pixel[2])<<32 | uint64(pixel[1])<<16 | uint64(pixel[0])
}
