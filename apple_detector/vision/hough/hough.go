// Package hough finds circles by the phase-coded Hough transform of Atherton
// and Kerbyson, "Size invariant circle detection", 1999.
//
// Each edge pixel votes along its gradient into one complex accumulator, with
// weight 1/(2πr) and the logarithm of r as phase. A rim's votes meet at its
// centre in phase, clutter's cancel, and a peak's phase gives the radius.
//
// Edges are thinned first, so a peak measures how much of a rim is there,
// whatever its contrast or blur.
package hough

import (
	"cmp"
	"image"
	"math"
	"slices"

	"orchard/apple_detector/geom"
)

// Options say which circles to look for.
type Options struct {
	// The radii searched, in pixels: 1 <= MinRadius < MaxRadius. A ratio of two to three suits the phase code.
	MinRadius, MaxRadius float64
	// EdgeThreshold is the weakest gradient that votes, as a share of the strongest.
	EdgeThreshold float64
	// MinStrength is the weakest peak returned: one minus the paper's sensitivity.
	MinStrength float64
	// Smoothing is the number of 3 x 3 binomial passes over the accumulator.
	// More gather the votes of rims that are less round.
	Smoothing int
	// EitherSide also finds circles that are darker than what is around them, in whole or part.
	EitherSide bool
}

// Peak is a circle and the agreement of its votes: about 1 for a whole, round rim.
type Peak struct {
	geom.Circle
	Strength float64
}

// Transform holds the working memory, so it allocates only while pictures
// grow. The zero value is ready. It is not safe for concurrent use.
type Transform struct {
	options       Options
	width, height int
	margin        int // The accumulator reaches this far past the picture, so no vote falls outside.
	gradients     []gradient
	crests        []int // Of one row.
	edges         []edge
	code          []vote
	votes, spare  []complex64
	power         []float32
	peaks         []Peak
}

type vote struct {
	radius float32
	weight complex64
}

// phaseSpan is the phase between the least and greatest radius. It is short
// of a full turn, where the two would be confused.
const phaseSpan = 1.5 * math.Pi

// Find returns the circles centred in the picture, strongest first. Positions
// count from the picture's own corner, also in a sub-image. The result is valid
// until the next call.
func (t *Transform) Find(picture *image.Gray, o Options) []Peak {
	if !(o.MinRadius >= 1 && o.MinRadius < o.MaxRadius) {
		panic("hough: the radii must satisfy 1 <= MinRadius < MaxRadius")
	}
	t.options, t.width, t.height = o, picture.Rect.Dx(), picture.Rect.Dy()
	t.margin = int(o.MaxRadius) + o.Smoothing + 2
	t.findEdges(picture, o.EdgeThreshold)
	t.encodeRadii()
	t.accumulate()
	for range o.Smoothing {
		t.smooth()
	}
	t.findPeaks()
	return t.peaks
}

// encodeRadii lays out the votes of one edge pixel, about a pixel apart.
func (t *Transform) encodeRadii() {
	o := t.options
	steps := math.Ceil(o.MaxRadius - o.MinRadius)
	spacing := (o.MaxRadius - o.MinRadius) / steps
	// Smoothing multiplies a line of votes by the kernel's sum along it and its middle weight across.
	gain := 1.0
	for pass := 1.0; pass <= float64(o.Smoothing); pass++ {
		gain *= 4 * (4*pass - 2) / pass
	}
	t.code = t.code[:0]
	for i := 0.0; i <= steps; i++ {
		r := o.MinRadius + i*spacing
		sin, cos := math.Sincos(phaseSpan * (math.Log(r/o.MinRadius)/math.Log(o.MaxRadius/o.MinRadius) - 0.5))
		size := spacing / (2 * math.Pi * r * gain)
		weight := complex64(complex(size*cos, size*sin))
		t.code = append(t.code, vote{float32(r), weight})
		if o.EitherSide {
			t.code = append(t.code, vote{float32(-r), weight})
		}
	}
}

// radius decodes the phase of a sum of votes.
func (t *Transform) radius(sum complex64) float64 {
	o := t.options
	share := math.Atan2(float64(imag(sum)), float64(real(sum)))/phaseSpan + 0.5
	return o.MinRadius * math.Exp(max(0, min(1, share))*math.Log(o.MaxRadius/o.MinRadius))
}

func (t *Transform) stride() int { return t.width + 2*t.margin }

func (t *Transform) accumulate() {
	stride := t.stride()
	t.votes = zeroed(t.votes, stride*(t.height+2*t.margin))
	votes, half := t.votes, float32(t.margin)+0.5
	for _, e := range t.edges {
		corner := int(e.y)*stride + int(e.x)
		for _, v := range t.code {
			votes[corner+int(half+e.dy*v.radius)*stride+int(half+e.dx*v.radius)] += v.weight
		}
	}
}

// smooth convolves the accumulator with [1 2 1] each way, as far out as later passes and findPeaks read.
func (t *Transform) smooth() {
	stride, reach := t.stride(), t.options.Smoothing+1
	n := t.width + 2*reach
	t.spare = zeroed(t.spare, n)
	above := t.spare
	for y := t.margin - reach; y < t.margin+t.height+reach; y++ {
		row := t.votes[y*stride+t.margin-reach:][:n]
		below := t.votes[(y+1)*stride+t.margin-reach:][:n]
		var left, middle complex64
		for x, here := range row {
			right := (above[x] + below[x]) + (here + here)
			above[x] = here
			if x > 0 {
				row[x-1] = (left + right) + (middle + middle)
			}
			left, middle = middle, right
		}
	}
}

func (t *Transform) findPeaks() {
	// The power has a border of one pixel, so that a peak may lie on the picture's edge.
	w, stride := t.width+2, t.stride()
	t.power = zeroed(t.power, w*(t.height+2))
	power := t.power
	for y := range t.height + 2 {
		out := power[y*w:][:w]
		for x, v := range t.votes[(y+t.margin-1)*stride+t.margin-1:][:w] {
			out[x] = real(v)*real(v) + imag(v)*imag(v)
		}
	}
	least := float32(t.options.MinStrength * t.options.MinStrength)
	t.peaks = t.peaks[:0]
	for y := range t.height {
		for x := range t.width {
			i := (y+1)*w + x + 1
			p := power[i]
			// Of equal neighbours the first wins, and its summit falls between them.
			if p <= least || p <= power[i-1] || p < power[i+1] || p <= power[i-w] || p < power[i+w] ||
				p <= power[i-w-1] || p <= power[i-w+1] || p < power[i+w-1] || p < power[i+w+1] {
				continue
			}
			t.peaks = append(t.peaks, Peak{geom.Circle{
				X:      float64(x) + summit(power[i-1], p, power[i+1]),
				Y:      float64(y) + summit(power[i-w], p, power[i+w]),
				Radius: t.radius(t.votes[(y+t.margin)*stride+x+t.margin]),
			}, math.Sqrt(float64(p))})
		}
	}
	slices.SortFunc(t.peaks, func(a, b Peak) int { return cmp.Compare(b.Strength, a.Strength) })
}

// summit returns where the parabola through three values, the middle one highest, peaks: from -0.5 to 0.5.
func summit(before, at, after float32) float64 {
	curvature := (at - before) + (at - after)
	if curvature <= 0 {
		return 0
	}
	return float64((after - before) / (2 * curvature))
}
