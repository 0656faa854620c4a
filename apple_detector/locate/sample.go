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

// probe is a spot's pixel.
type probe struct {
	*spot
	column, row int
	cos         float64 // Of its ray with the cone's axis.
	stretch     float64 // That ray's length over its depth.
	z           float64
}

// sampler holds the buffers of a reading.
type sampler struct {
	probes          [spotCount]probe
	samples, sorted [spotCount]sample
	keys            [spotCount]uint64
	steps           [spotCount]float64
}

// aim returns the probes of a fruit's own part.
func (b *sampler) aim(c *cone, own ownPart, calibration *camera.Calibration) []probe {
	probes := b.probes[:0]
	for i := range spots {
		if s := &spots[i]; own.spans(s) {
			ray, cos := c.ray(s.Offset)
			stretch := 1 / ray.Z
			if x, y := calibration.Pixel(ray.X*stretch, ray.Y*stretch); !own.hidden(x, y) {
				probes = append(probes, probe{s, camera.Nearest(x), camera.Nearest(y), cos, stretch, 0})
			}
		}
	}
	return probes
}

// read returns a reading that lasts until the next.
func (b *sampler) read(c *cone, own ownPart, view *camera.View) reading {
	probes := b.aim(c, own, view.Calibration)
	// Depth is seldom in the cache. In a loop of their own, many reads wait for memory at once.
	for i := range probes {
		probes[i].z = view.DepthAt(probes[i].column, probes[i].row)
	}
	r, samples, steps := reading{tried: len(probes)}, b.samples[:0], b.steps[:0]
	for i := range probes {
		p := &probes[i]
		if p.z == 0 {
			continue
		}
		far := p.z * p.stretch
		samples = append(samples, sample{p.spot, far * p.cos, far / (p.cos - c.sin*p.bulge)})
		if i%3 == 0 { // In second differences, a surface's slope cancels.
			if left, right := view.DepthAt(p.column-1, p.row), view.DepthAt(p.column+1, p.row); left > 0 && right > 0 {
				steps = append(steps, math.Abs(left+right-2*p.z)/p.z)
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
