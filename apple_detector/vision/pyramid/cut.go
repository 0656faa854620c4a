package pyramid

import "orchard/apple_detector/geom"

// LargestPatch is the longest side that Cut can fill.
const LargestPatch = 128

// Cut fills a side x side patch with one channel (0 blue, 1 green, 2 red) of
// the square around a circle of the input. The picture's edge is repeated
// where the square passes it. Cut does not allocate.
func (p *Pyramid) Cut(patch []byte, side int, around geom.Circle, channel int) {
	// Bilinear samples alias little up to a pixel and a half apart.
	level := p.Showing(around, 0.375*float64(side))
	c := level.FromInput(around)
	step := 2 * c.Radius / float64(side)
	var columns [LargestPatch]tap
	for x := range side {
		t := tapAt(c.X-c.Radius+(float64(x)+0.5)*step, level.Width)
		columns[x] = tap{3*t.first + channel, 3*t.second + channel, t.share}
	}
	// Each row of the level is sampled once, and kept while the patch's rows need it.
	var (
		rows [2][LargestPatch]int32
		held = [2]int{-1, -1}
	)
	sampled := func(y int) []int32 {
		out := rows[y&1][:side]
		if held[y&1] != y {
			held[y&1] = y
			row := level.Row(y)
			for x, t := range columns[:side] {
				out[x] = int32(t.blend(int(row[t.first]), int(row[t.second])))
			}
		}
		return out
	}
	for y := range side {
		t := tapAt(c.Y-c.Radius+(float64(y)+0.5)*step, level.Height)
		out := patch[y*side:][:side]
		upper, lower := sampled(t.first)[:len(out)], sampled(t.second)[:len(out)]
		for x := range out {
			out[x] = byte((t.blend(int(upper[x]), int(lower[x])) + 1<<15) >> 16)
		}
	}
}

// tap is a position between two pixels, with the second's share in 256ths.
type tap struct{ first, second, share int }

func tapAt(position float64, length int) tap {
	fixed := max(0, min(int(256*position+0.5), 256*(length-1)))
	return tap{fixed >> 8, min(fixed>>8+1, length-1), fixed & 255}
}

func (t tap) blend(first, second int) int { return first<<8 + (second-first)*t.share }
