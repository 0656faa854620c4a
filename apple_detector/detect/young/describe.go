package young

import (
	"math"

	"orchard/apple_detector/geom"
	"orchard/apple_detector/vision/hog"
	"orchard/apple_detector/vision/hough"
	"orchard/apple_detector/vision/pyramid"
)

// A change to either descriptor needs a new modelVersion.

// CutPatch fills a patch with a circle and a little of its surroundings, in
// red, where fruit stands out from leaves the most.
func CutPatch(picture *pyramid.Pyramid, c geom.Circle, patch *hog.Patch) {
	const reach, red = 1.3, 2
	c.Radius *= reach
	picture.Cut(patch[:], hog.Side, c, red)
}

// DescribeShape fills out with the HOG of a circle's patch.
func DescribeShape(picture *pyramid.Pyramid, c geom.Circle, out *[hog.Length]float32) {
	var patch hog.Patch
	CutPatch(picture, c, &patch)
	hog.Describe(&patch, out)
}

const (
	spokes     = 12
	ringLength = 7
	// ColourLength is the number of values in a colour descriptor.
	ColourLength = len(ringRadii)*ringLength + 1
)

// ringRadii are multiples of the circle's: three rings on the fruit, and two around it.
var ringRadii = [...]float32{0.25, 0.5, 0.78, 1.2, 1.6}

var spokeDirections = directions(spokes)

// directions returns n unit vectors, evenly around a circle.
func directions(n int) []geom.Pixel {
	all := make([]geom.Pixel, n)
	for i := range all {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
		all[i] = geom.Pixel{X: float32(cos), Y: float32(sin)}
	}
	return all
}

// logOf turns exposure and white balance into offsets. Its toe calms the noise of dark pixels.
var logOf = func() (table [256]float32) {
	for i := range table {
		table[i] = float32(math.Log((float64(i) + 12) / 140))
	}
	return table
}()

// DescribeColour fills out with what HOG cannot see: the colour and smoothness
// of five rings about a candidate, and the strength of its peak. The factors
// give the values like spreads, as the kernel weighs them all alike.
func DescribeColour(picture *pyramid.Pyramid, peak hough.Peak, out *[ColourLength]float32) {
	level := picture.Showing(peak.Circle, 6)
	c := level.FromInput(peak.Circle)
	x0, y0, radius := float32(c.X+0.5), float32(c.Y+0.5), float32(c.Radius)
	var inner [spokes]float32
	for ring, reach := range ringRadii {
		var light [spokes]float32
		var lightSum, redSum, yellowSum, redSquares, yellowSquares float32
		for i, d := range spokeDirections {
			x := max(0, min(int(x0+d.X*reach*radius), level.Width-1))
			y := max(0, min(int(y0+d.Y*reach*radius), level.Height-1))
			pixel := level.Pix[y*level.Stride+3*x:][:3]
			blue, green, red := logOf[pixel[0]], logOf[pixel[1]], logOf[pixel[2]]
			light[i] = (red + green) / 2
			redness, yellowness := red-green, light[i]-blue
			lightSum, redSum, yellowSum = lightSum+light[i], redSum+redness, yellowSum+yellowness
			redSquares, yellowSquares = redSquares+redness*redness, yellowSquares+yellowness*yellowness
		}
		var around, outwards float32
		for i, here := range light {
			around += abs(2*here - light[(i+1)%spokes] - light[(i+spokes-1)%spokes])
			if ring == 0 { // It has no ring inside it, so it is compared with its far side.
				inner[i] = light[(i+spokes/2)%spokes]
			}
			outwards += abs(here - inner[i])
		}
		inner = light
		*(*[ringLength]float32)(out[ring*ringLength:]) = [ringLength]float32{
			2.5 * lightSum / spokes, 10 * redSum / spokes, 5 * yellowSum / spokes,
			8 * root(spread(redSum, redSquares)), 6 * root(spread(yellowSum, yellowSquares)),
			5 * root(around/spokes), 6 * root(outwards/spokes),
		}
	}
	out[ColourLength-1] = 16 * root(float32(min(peak.Strength, 0.5)))
}

// spread returns the standard deviation around a ring.
func spread(sum, squares float32) float32 { return root(abs(squares-sum*sum/spokes) / spokes) }

func root(v float32) float32 { return float32(math.Sqrt(float64(v))) }
func abs(v float32) float32  { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }
