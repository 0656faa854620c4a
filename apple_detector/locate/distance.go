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

// measure returns the distance of the centre of the sphere that fills the cone.
//
// The samples fall into layers: leaves in front, the fruit, and background that
// bleeds in at the rim. Nothing is seen through a fruit, so it is the farthest
// well supported layer that could be one.
func (l *Locator) measure(own ownPart, view *camera.View) (distance, bool) {
	c := &l.outline.cone
	r := l.sampler.read(c, own, view)
	// A layer's half thickness, as a share of its distance.
	thickness := max(roughness*c.sin, 2.5*r.noise)

	var chosen, largest []sample
	rest := r.samples
	for {
		from, to := densest(rest, thickness)
		layer := rest[from:to]
		if len(layer) < max(minSamples, r.tried/10, int(minShare*float64(len(largest)))) {
			break
		}
		if flat, ok := couldBeFruit(layer, rest, r.tried, thickness, c, view); ok {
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
			rest = slices.DeleteFunc(slices.Delete(rest, from, to), func(s sample) bool { return flat.holds(s.Offset, s.surface) })
		}
	}
	if chosen == nil {
		return distance{}, false
	}
	pixels := math.Pi * square(inner*own.f.Radius) * float64(len(chosen)) / spotCount
	d := average(chosen, min(pixels, float64(len(chosen))), r.noise, c)
	// A larger layer in front may be the fruit after all, as when one circle is drawn about two.
	d.variance += square((chosen[len(chosen)/2].centre - largest[len(largest)/2].centre) / 2)
	return d, true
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

func (p plane) holds(at geom.Offset, surface float64) bool {
	return math.Abs(surface-p.surface.Dot(geom.Vec4{1, at.X, at.Y})) < p.tolerance
}

// couldBeFruit tells a fruit from a leaf or a wall. A layer that bulges is a
// fruit. So is a flat one, as stereo cameras flatten small things, but only if it
// fills the outline and ends there. The plane is the one that fits the layer best.
func couldBeFruit(layer, among []sample, tried int, thickness float64, c *cone, view *camera.View) (plane, bool) {
	var normal geom.Mat4
	var moments geom.Vec4
	for _, s := range layer {
		terms := geom.Vec4{1, s.X, s.Y, s.bulge}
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
		squares += square(s.surface - fit.Dot(geom.Vec4{1, s.X, s.Y, s.bulge}))
	}
	doubt := math.Sqrt(squares/float64(len(layer)-4)*inverse[3][3]) / (middle * c.sin)
	// Holding the bulge's coefficient at zero leaves the best plane.
	flat := plane{fit.Plus(-fit[3]/inverse[3][3], inverse[3]), thickness * middle}
	onPlane := 0
	for _, s := range among {
		if flat.holds(s.Offset, s.surface) {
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
		at := geom.Offset{X: outside * p.X, Y: outside * p.Y}
		if ray, cos := c.ray(at); ray.Z > 0 && flat.holds(at, view.DepthTowards(ray)/ray.Z*cos) {
			continues++
		}
	}
	return flat, continues < sectorCount/4
}

// average returns the distance that a layer gives, of which so many samples are independent.
func average(layer []sample, independent, noise float64, c *cone) distance {
	// Where the surface is steep, a small error in the cone is a large one in
	// depth, in proportion to 1/bulge. So the bulge is each sample's weight.
	var d distance
	var weights, squares float64
	for _, s := range layer {
		weights += s.bulge
		d.metres += s.bulge * s.centre
		d.slope = d.slope.Plus(1, geom.Vec4{s.X, s.Y, 1})
	}
	d.metres /= weights
	d.slope = geom.Vec4{}.Plus(d.metres/(1-c.sin)/weights, d.slope)
	for _, s := range layer {
		squares += s.bulge * square(s.centre-d.metres)
	}
	// Even without noise, depth comes in steps of about a millimetre.
	const leastVariance = 0.001 * 0.001 / 12
	scatter := max(squares/weights, leastVariance)
	// What noise cannot explain is a surface that is not this sphere's: a lump, a leaf that
	// lies on the fruit, or the camera's smoothing. That does not average out.
	const allowance = 1.5 // The noise is known only roughly.
	misfit := max(0, scatter-leastVariance-square(allowance*noise*d.metres))
	d.variance = scatter/independent + misfit
	return d
}
