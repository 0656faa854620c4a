package network

import "orchard/apple_detector/vision/pyramid"

// A large picture is searched in bands, which bounds the network's memory and gives each worker a part.
const (
	bandPixels = 1920 * 576
	bandMargin = 2 * block // Rows of context on either side.
)

// band is rows of one level of the pyramid, and what the proposer finds there.
type band struct {
	level             *pyramid.Level
	top, end          int
	smallest, largest float64 // The radii to look for, in input pixels.
	found             []proposal
}

// bandsOf returns where to look for radii from about smallest to about largest, in input pixels.
// The network knows radii of 8 to 80 px, so it runs on each level of the pyramid that the range needs.
func bandsOf(picture *pyramid.Pyramid, smallest, largest float64) (bands []band) {
	const (
		slack = 1.2 // A proposal's radius is rough.
		// Radii in pixels of a level. The first level shows the smallest fruit at least, and the
		// last the largest at most. Any level finds up to known, and a later one from fresh.
		least, fresh, most, known = 12, 16, 40, 80
	)
	lowest := smallest / slack
	for i := range picture.Levels {
		level := &picture.Levels[i]
		if i+1 < len(picture.Levels) && smallest*picture.Levels[i+1].Scale() >= least {
			continue
		}
		count := (roundUp(level.Width)*roundUp(level.Height) + bandPixels - 1) / bandPixels
		rows := max(roundUp((level.Height+count-1)/count), 8*bandMargin)
		for top := 0; top < level.Height; top += rows {
			bands = append(bands, band{
				level: level, top: top, end: min(top+rows, level.Height), smallest: lowest, largest: min(largest*slack, known/level.Scale()),
			})
		}
		if most/level.Scale() >= largest {
			break
		}
		lowest = max(lowest, 2*fresh/level.Scale())
	}
	return bands
}
