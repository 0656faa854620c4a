package locate

import (
	"math"
	"slices"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/vision/median"
)

// sample is a depth pixel inside a fruit's cone.
type sample struct {
	*spot           // In the cone's disk.
	surface float64 // The pixel's distance along the cone's axis.
	centre  float64 // The centre's distance, if the pixel is on the fruit.
}

// reading is the depth over a fruit's own part.
type reading struct {
	samples []sample // The nearest centre first.
	tried   int      // How many places were read, holes included.
	noise   float64  // The standard deviation from pixel to pixel, as a share of range.
}

// sampler holds the buffers of a reading.
type sampler struct {
	samples, sorted [spotCount]sample
	keys            [spotCount]uint64
	steps           [spotCount]float64
}

// read returns a reading that lasts until the next.
func (b *sampler) read(c *cone, own ownPart, view *camera.View) (r reading) {
	samples, steps := b.samples[:0], b.steps[:0]
	for i := range spots {
		s := &spots[i]
		if !own.spans(s) {
			continue
		}
		ray, cos := c.ray(s.Offset)
		stretch := 1 / ray.Z
		x, y := view.Calibration.Pixel(ray.X*stretch, ray.Y*stretch)
		if own.hidden(x, y) {
			continue
		}
		r.tried++
		column, row := camera.Nearest(x), camera.Nearest(y)
		z := view.DepthAt(column, row)
		if z == 0 {
			continue
		}
		samples = append(samples, sample{s, z * stretch * cos, z * stretch / (cos - c.sin*s.bulge)})
		if i%3 == 0 { // In second differences, a surface's slope cancels.
			if left, right := view.DepthAt(column-1, row), view.DepthAt(column+1, row); left > 0 && right > 0 {
				steps = append(steps, math.Abs(left+right-2*z)/z)
			}
		}
	}
	if len(steps) > 0 {
		const medianStep = 0.6745 * 2.449 // Of unit Gaussian noise.
		r.noise = median.Of(steps) / medianStep
	}
	r.samples = b.byDistance(samples)
	return r
}

// byDistance returns the samples, nearest first. Positive floats sort as their bits do,
// and sorting those, with each one's index in the lowest, is several times faster.
func (b *sampler) byDistance(samples []sample) []sample {
	const index = 1<<8 - 1 // Above spotCount.
	keys := b.keys[:len(samples)]
	for i := range samples {
		keys[i] = math.Float64bits(samples[i].centre)&^index | uint64(i)
	}
	slices.Sort(keys)
	for i, key := range keys {
		b.sorted[i] = samples[key&index]
	}
	return b.sorted[:len(samples)]
}
