// Package overlapped finds ripe apples by their colour, and separates those that
// overlap by their edges. docs/overlapped.md describes the method and its source,
// to whose equations the comments refer.
package overlapped

import (
	"math"
	"slices"

	"orchard/apple_detector/detect/relate"
	"orchard/apple_detector/detect/stage"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/vision/arcs"
	"orchard/apple_detector/vision/mask"
	"orchard/apple_detector/vision/pyramid"
	"orchard/apple_detector/vision/thin"
)

// Detector is the published method from end to end. It is not safe for concurrent use.
type Detector struct {
	settings settings.Detect

	pyramid   pyramid.Pyramid
	segmenter segmenter
	mask      mask.Mask
	labeller  mask.Labeller
	region    region
	edges     edgeMap
	thinner   thin.Thinner
	arcs      arcs.Finder
	rebuilder rebuilder
}

// New returns a detector for valid settings.
func New(s settings.Detect) *Detector {
	d := &Detector{settings: s}
	d.rebuilder = rebuilder{Overlapped: s.Overlapped, region: &d.region, edges: &d.edges}
	return d
}

// Close does nothing: the detector holds only Go memory.
func (d *Detector) Close() {}

// Detect returns the fruit, best score first.
func (d *Detector) Detect(picture frame.Image, watch stage.Watcher) ([]fruit.Fruit, error) {
	o := d.settings.Overlapped
	if err := d.pyramid.Build(picture, o.LongSide); err != nil {
		return nil, err
	}
	first := &d.pyramid.Levels[0]
	sketch := newSketch(watch, first)

	d.segmenter.segment(first.Image, o, &d.mask)
	watch.Grey("colour", d.mask)
	d.mask.Open(o.OpeningRadius)
	if o.SpreadSlope > 0 {
		d.segmenter.spread(first.Image, o, d.mask)
	}
	d.labeller.FillHoles(d.mask)
	blobs := d.regions()
	watch.Grey("regions", d.mask)

	var fruits []fruit.Fruit
	for _, blob := range blobs {
		fruits = d.separate(fruits, blob, sketch)
		sketch.keep()
	}
	sketch.show()

	fruits = choose(fruits, &d.settings)
	relate.Fruits(fruits, picture.Width, picture.Height, func(_ int, x, y float64) bool {
		at := first.FromInput(geom.Circle{X: x, Y: y})
		return d.mask.Row(min(int(at.Y+0.5), first.Height-1))[min(int(at.X+0.5), first.Width-1)] != 0
	})
	return fruits, nil
}

// regions returns the blobs that can hold a fruit, and clears the others from the mask.
func (d *Detector) regions() []mask.Blob {
	blobs, largest := d.labeller.Blobs(d.mask), 0
	for _, b := range blobs {
		largest = max(largest, b.Area)
	}
	radius := d.settings.MinRadius * d.pyramid.Levels[0].Scale()
	least := max(d.settings.Overlapped.MinAreaShare*float64(largest), math.Pi/2*radius*radius)
	return slices.DeleteFunc(blobs, func(b mask.Blob) bool {
		// A region's cost follows its bounds, which a long slanting cane or tape hardly fills.
		const sparsest = 30
		drop := float64(b.Area) < least || thickness(b) < radius/2 || sparsest*b.Area < b.Bounds.Dx()*b.Bounds.Dy()
		if drop {
			b.Paint(d.mask, 0)
		}
		return drop
	})
}

// thickness returns the radius of the disks of which the blob could be a row.
func thickness(b mask.Blob) float64 {
	return float64(b.Area) / float64(max(b.Bounds.Dx(), b.Bounds.Dy())) * 2 / math.Pi
}

// separate appends the fruit of one blob. It starts on the level that suits
// fruit as thick as the blob. A heap of small fruit is thick too, so finer
// levels are tried for as long as most of the blob is unexplained.
func (d *Detector) separate(fruits []fruit.Fruit, blob mask.Blob, sketch *sketch) []fruit.Fruit {
	levels, working := d.pyramid.Levels, d.settings.Overlapped.WorkingRadius
	halvings, radius := 0, thickness(blob)
	for working > 0 && halvings+1 < len(levels) && radius >= 2*working {
		halvings, radius = halvings+1, radius/2
	}

	const enough, filterReach = 0.4, 4
	start, best := len(fruits), 0.0
	for ; halvings >= 0 && best < enough; halvings-- {
		level, end := &levels[halvings], len(fruits)
		d.region.cut(blob, &levels[0], level, filterReach+d.settings.Overlapped.BridgeRadius)
		sketch.restart()
		fruits = d.search(fruits, sketch)
		explained := 0.0
		for _, f := range d.rebuilder.accepted {
			// Fruit that are small on this level are measured better on the next.
			sharp := math.Pow(min(1, f.fit.Radius/max(working, 1)), 4)
			explained += f.area * f.score() * sharp * math.Pow(4, float64(halvings)) / float64(blob.Area)
		}
		if explained > best {
			fruits, best = slices.Delete(fruits, start, end), explained
		} else {
			fruits = fruits[:end]
		}
	}
	return fruits
}

// search appends the fruit of the current region.
func (d *Detector) search(fruits []fruit.Fruit, sketch *sketch) []fruit.Fruit {
	o, lines := d.settings.Overlapped, &d.edges.pixels
	d.edges.find(&d.region, o)
	sketch.addMask(stageEdges, &d.region, *lines)
	lines.Dilate(o.BridgeRadius)
	d.thinner.Thin(*lines)
	sketch.addMask(stageThinned, &d.region, *lines)
	d.arcs.CutJunctions(*lines)

	// Fruit beyond the wanted radii must claim their edges too, or parts of them would pass for fruit.
	const slack, finest = 1.5, 3
	scale := d.region.level.Scale()
	options := arcs.Options{
		MinLength: o.MinArcLength, Tolerance: o.ArcTolerance,
		MinRadius: max(finest, d.settings.MinRadius*scale/slack), MaxRadius: float64(max(lines.Width, lines.Height)),
	}
	if o.WorkingRadius > 0 {
		options.MaxRadius = min(options.MaxRadius, 6*o.WorkingRadius)
	}
	found := d.arcs.Trace(*lines, options)
	sketch.addArcs(&d.region, found)
	return d.rebuilder.rebuild(fruits, d.arcs.Group(found, options), options.MinRadius, options.MaxRadius)
}
