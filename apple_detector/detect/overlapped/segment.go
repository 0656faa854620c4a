package overlapped

import (
	"slices"
	"sync"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/vision/kmeans"
	"orchard/apple_detector/vision/lab"
	"orchard/apple_detector/vision/mask"
)

// Colours are clustered as the bins of a histogram with 5 bits a channel.
const bins = 1 << 15

func binOf(bgr []byte) int { return int(bgr[0]>>3)<<10 | int(bgr[1]>>3)<<5 | int(bgr[2]>>3) }

var binColours = sync.OnceValue(func() *[bins][3]float32 {
	var table [bins][3]float32
	level := func(bin int) float64 { return (float64(bin&31)*8 + 3.5) / 255 }
	for bin := range table {
		for i, v := range lab.FromRGB(level(bin), level(bin>>5), level(bin>>10)) {
			table[bin][i] = float32(v)
		}
	}
	return &table
})

// ripeness is the absolute evidence that a colour, given by its a* and b*, is a ripe fruit's.
func ripeness(o *settings.Overlapped, a, b float64) float64 {
	// Blue and violet have a high a* too; the bloom on a red skin stops at about this b*.
	const bluest = -12
	return a + o.YellowCredit*max(0, b-o.YellowFrom) + 2*min(0, b-bluest)
}

// segmenter finds the pixels that have a fruit's colour (Eq. 1-7).
type segmenter struct {
	binned  []uint16 // for each pixel
	counts  [bins]int32
	isFruit [bins]byte
	points  []kmeans.Point
	front   []int // the pixels from which the mask may still spread
}

func (s *segmenter) segment(picture frame.Image, o settings.Overlapped, out *mask.Mask) {
	s.count(picture)
	s.points = s.points[:0]
	for bin, c := range binColours() {
		if n := s.counts[bin]; n > 0 {
			s.points = append(s.points, kmeans.Point{At: [3]float32{c[0] * float32(o.LightnessWeight), c[1], c[2] * float32(o.YellownessWeight)}, Weight: float32(n)})
		}
	}
	centres := kmeans.Cluster(s.points, o.Clusters, o.ClusterSteps, uint64(o.ClusterSeed))

	clear(s.isFruit[:])
	points := s.points
	for bin, n := range &s.counts {
		if n > 0 {
			if c := centres[points[0].Cluster]; ripeness(&o, float64(c[1]), float64(c[2])/o.YellownessWeight) >= o.MinRipeness {
				s.isFruit[bin] = mask.On
			}
			points = points[1:]
		}
	}
	out.Reset(picture.Width, picture.Height)
	labels := out.Pix[:len(s.binned)]
	for i, bin := range s.binned {
		labels[i] = s.isFruit[bin%bins]
	}
}

// count finds each pixel's bin, and fills the histogram.
func (s *segmenter) count(picture frame.Image) {
	size := picture.Width * picture.Height
	s.binned = slices.Grow(s.binned[:0], size)[:size]
	for y := range picture.Height {
		row, out := picture.Row(y), s.binned[y*picture.Width:][:picture.Width]
		for x := range out {
			out[x] = uint16(binOf(row[3*x : 3*x+3]))
		}
	}
	// Neighbours often share a bin, so taking four parts in turn keeps additions from waiting on each other.
	clear(s.counts[:])
	quarter := size / 4
	for i := range quarter {
		s.counts[s.binned[i]%bins]++
		s.counts[s.binned[i+quarter]%bins]++
		s.counts[s.binned[i+2*quarter]%bins]++
		s.counts[s.binned[i+3*quarter]%bins]++
	}
	for _, bin := range s.binned[4*quarter:] {
		s.counts[bin]++
	}
}

// spread grows the last picture's mask from a fruit's blush over its yellow side: through warm colours, as far as the first edge.
func (s *segmenter) spread(picture frame.Image, o settings.Overlapped, m mask.Mask) {
	colours, pix, stride := binColours(), picture.Pix, picture.Stride
	s.front = m.AppendSet(s.front[:0])
	for len(s.front) > 0 {
		i := s.front[len(s.front)-1]
		s.front = s.front[:len(s.front)-1]
		x, y := i%m.Width, i/m.Width
		if x == 0 || y == 0 || x == m.Width-1 || y == m.Height-1 || m.Neighbours(i)&0x55 == 0x55 {
			continue
		}
		at, change := y*stride+3*x, 0
		for j := at; j < at+3; j++ {
			dx, dy := int(pix[j+3])-int(pix[j-3]), int(pix[j+stride])-int(pix[j-stride])
			change = max(change, dx*dx+dy*dy)
		}
		if change > 4*o.SpreadSlope*o.SpreadSlope {
			continue
		}
		for _, step := range [...]int{1, -1, m.Width, -m.Width} {
			if c := &colours[s.binned[i+step]]; m.Pix[i+step] == 0 && float64(c[1]+c[2]/2) >= o.SpreadWarmth {
				m.Pix[i+step] = mask.On
				s.front = append(s.front, i+step)
			}
		}
	}
}
