package locate

import (
	"math"
	"slices"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/geom"
)

const (
	minSamples = 8

	// How far a real fruit's surface strays from its sphere, in radii.
	roughness = 0.15

	// A layer behind the best supported one is believed if it has this share of its support.
	minShare = 0.25

	// The share of a fruit's own part that a flat layer must fill.
	minFill = 0.85
)

// sample is a depth pixel inside a fruit's cone.
type sample struct {
	x, y    float64 // In the cone's disk.
	bulge   float64 // Of the sphere towards the camera there, in radii.
	surface float64 // The pixel's distance along the cone's axis.
	centre  float64 // The centre's distance, if the pixel is on the fruit.
}

// measure returns the distance of the centre of the sphere that fills the cone.
//
// The samples fall into layers: leaves in front, the fruit, and background that
// bleeds in at the rim. Nothing is seen through a fruit, so it is the farthest
// well supported layer that could be one.
func (l *Locator) measure(c cone, own ownPart, view *camera.View) (distance, bool) {
	tried := l.sample(c, own, view)
	if len(l.samples) < minSamples {
		return distance{}, false
	}
	// A layer's half thickness, as a share of its distance.
	thickness := max(roughness*c.sin, 2.5*l.noise())

	var chosen, largest []sample
	rest := l.byDistance()
	for {
		from, to := densest(rest, thickness)
		layer := rest[from:to]
		if len(layer) < max(minSamples, tried/10, int(minShare*float64(len(largest)))) {
			break
		}
		if flat, ok := couldBeFruit(layer, rest, tried, thickness, c, view); ok {
			if chosen = layer; len(layer) > len(largest) {
				largest = layer
			}
			rest = rest[to:]
			// A dimple in this fruit is no layer of its own.
			for len(rest) > 0 && rest[0].centre < layer[len(layer)-1].centre*(1+roughness*c.sin) {
				rest = rest[1:]
			}
		} else {
			// The rest of a leaf goes with it, or a thin slice of it could pass for round.
			rest = slices.DeleteFunc(slices.Delete(rest, from, to), func(s sample) bool { return flat.holds(s.x, s.y, s.surface) })
		}
	}
	if chosen == nil {
		return distance{}, false
	}
	pixels := math.Pi * square(inner*own.f.Radius) * float64(len(chosen)) / spotCount
	d := average(chosen, min(pixels, float64(len(chosen))), c)
	// A larger layer in front may be the fruit after all, as when one circle is drawn about two.
	d.variance += square((chosen[len(chosen)/2].centre - largest[len(largest)/2].centre) / 2)
	return d, true
}

// sample reads depth over the fruit's own part, and returns how many places it tried.
func (l *Locator) sample(c cone, own ownPart, view *camera.View) (tried int) {
	l.samples, l.steps = l.samples[:0], l.steps[:0]
	for i, s := range spots {
		ray := c.ray(s.x, s.y)
		x, y := view.Calibration.Project(ray)
		column, row := camera.Nearest(x), camera.Nearest(y)
		if !own.holds(s, x, y) {
			continue
		}
		tried++
		z := view.DepthAt(column, row)
		if z == 0 {
			continue
		}
		cos, bulge, far := ray.Dot(c.axis), math.Sqrt(1-s.radius*s.radius), z/ray.Z
		l.samples = append(l.samples, sample{s.x, s.y, bulge, far * cos, far / (cos - c.sin*bulge)})
		if i%3 == 0 {
			if left, right := view.DepthAt(column-1, row), view.DepthAt(column+1, row); left > 0 && right > 0 {
				l.steps = append(l.steps, math.Abs(left+right-2*z)/z)
			}
		}
	}
	return tried
}

// byDistance returns the samples, nearest first. Positive floats sort as their bits do,
// and sorting those, with each one's index in the lowest, is several times faster.
func (l *Locator) byDistance() []sample {
	const index = 1<<8 - 1 // Above spotCount.
	l.keys, l.sorted = l.keys[:0], l.sorted[:0]
	for i, s := range l.samples {
		l.keys = append(l.keys, math.Float64bits(s.centre)&^index|uint64(i))
	}
	slices.Sort(l.keys)
	for _, key := range l.keys {
		l.sorted = append(l.sorted, l.samples[key&index])
	}
	return l.sorted
}

// noise returns the standard deviation of the sampled depth as a share of
// range, from second differences, in which a surface's slope cancels.
func (l *Locator) noise() float64 {
	if len(l.steps) == 0 {
		return 0
	}
	slices.Sort(l.steps)
	const medianStep = 0.6745 * 2.449 // Of unit Gaussian noise.
	return l.steps[len(l.steps)/2] / medianStep
}

// densest returns the longest run of sorted samples that lies within one layer.
func densest(samples []sample, thickness float64) (from, to int) {
	start := 0
	for end, s := range samples {
		for s.centre > samples[start].centre*(1+2*thickness) {
			start++
		}
		if end+1-start > to-from {
			from, to = start, end+1
		}
	}
	return from, to
}

// plane is a flat thing across a cone's disk.
type plane struct {
	surface   geom.Vec4 // The coefficients of 1, x and y.
	tolerance float64
}

func (p plane) holds(x, y, surface float64) bool {
	return math.Abs(surface-p.surface.Dot(geom.Vec4{1, x, y})) < p.tolerance
}

// couldBeFruit tells a fruit from a leaf or a wall. A layer that bulges is a
// fruit. So is a flat one, as stereo cameras flatten small things, but only if it
// fills the outline and ends there. The plane is the one that fits the layer best.
func couldBeFruit(layer, among []sample, tried int, thickness float64, c cone, view *camera.View) (plane, bool) {
	var normal geom.Mat4
	var moments geom.Vec4
	for _, s := range layer {
		terms := geom.Vec4{1, s.x, s.y, s.bulge}
		normal.AddOuter(1, terms)
		moments = moments.Plus(s.surface, terms)
	}
	inverse, ok := normal.Inverse()
	if !ok {
		return plane{}, false
	}
	middle := layer[len(layer)/2].centre
	fit := inverse.Apply(moments)
	roundness := -fit[3] / (middle * c.sin) // 1 for a sphere, 0 for a plane.
	var squares float64
	for _, s := range layer {
		squares += square(s.surface - fit.Dot(geom.Vec4{1, s.x, s.y, s.bulge}))
	}
	doubt := math.Sqrt(squares/float64(len(layer)-4)*inverse[3][3]) / (middle * c.sin)
	// Holding the bulge's coefficient at zero leaves the best plane.
	flat := plane{fit.Plus(-fit[3]/inverse[3][3], inverse[3]), thickness * middle}
	onPlane := 0
	for _, s := range among {
		if flat.holds(s.x, s.y, s.surface) {
			onPlane++
		}
	}
	// A layer is picked for being round, so a slice of a larger plane can seem so.
	if sliced := 4*onPlane > 5*len(layer); !sliced && roundness > max(0.4, 3*doubt) {
		return flat, true
	}
	if surelyFlat := roundness < 1-3*doubt; surelyFlat && float64(len(layer)) < minFill*float64(tried) {
		return flat, false
	}
	const outside = 1.3
	continues := 0
	for _, p := range ring {
		x, y := outside*float64(p.X), outside*float64(p.Y)
		if ray := c.ray(x, y); ray.Z > 0 && flat.holds(x, y, view.DepthTowards(ray)/ray.Z*ray.Dot(c.axis)) {
			continues++
		}
	}
	return flat, continues < sectorCount/4
}

// average returns the distance that a layer gives, of which so many samples are independent.
func average(layer []sample, independent float64, c cone) distance {
	// Where the surface is steep, a small error in the cone is a large one in
	// depth, in proportion to 1/bulge. So the bulge is each sample's weight.
	var d distance
	var weights, squares float64
	for _, s := range layer {
		weights += s.bulge
		d.metres += s.bulge * s.centre
		d.slope = d.slope.Plus(1, geom.Vec4{s.x, s.y, 1})
	}
	d.metres /= weights
	d.slope = geom.Vec4{}.Plus(d.metres/(1-c.sin)/weights, d.slope)
	for _, s := range layer {
		squares += s.bulge * square(s.centre-d.metres)
	}
	// Even without noise, depth comes in steps of about a millimetre.
	const leastVariance = 0.001 * 0.001 / 12
	d.variance = max(squares/weights, leastVariance) / independent
	return d
}
