// Package evaluate scores detections against labelled boxes.
//
// Boxes are loose and cover only what is visible, so a circle, as its bounding
// box clipped to the picture, matches a label at an IoU of 0.3: best score
// first, and one each. Slivers and crowds are neither required nor held against a detector.
package evaluate

import (
	"cmp"
	"slices"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/labels"
)

// MinIoU is the least overlap of a match.
const MinIoU = 0.3

// Detection is a circle that counts, for or against the detector.
type Detection struct {
	Source string
	geom.Circle
	Score float64
	Hit   bool
}

// Target is a labelled fruit that should be found.
type Target struct {
	Source string
	labels.Box
	Found bool
	Score float64 // Of the detection that found it.
}

// Tally gathers the outcomes of many photos. The zero value is ready.
type Tally struct {
	Photos     int
	Detections []Detection
	Targets    []Target
}

// Add matches one photo's fruit to its labels. As the best go first, the
// matches of those above any score are the same as if the rest were absent.
func (t *Tally) Add(source string, width, height int, fruits []fruit.Fruit, all []labels.Label) {
	t.Photos++
	var targets []Target
	for _, label := range all {
		if !label.Crowd {
			targets = append(targets, Target{Source: source, Box: label.Box})
		}
	}
	byScore := func(a, b fruit.Fruit) int { return cmp.Compare(b.Score, a.Score) }
	for _, f := range slices.SortedStableFunc(slices.Values(fruits), byScore) {
		box := labels.Around(f.Circle, width, height)
		target := bestFree(targets, box)
		counts := !slices.ContainsFunc(all, func(l labels.Label) bool { return l.Crowd && l.Overlap(box) > box.Area()/2 })
		if target != nil {
			target.Found, target.Score, counts = true, f.Score, !target.IsSliver()
		}
		if counts {
			t.Detections = append(t.Detections, Detection{source, f.Circle, f.Score, target != nil})
		}
	}
	t.Targets = append(t.Targets, slices.DeleteFunc(targets, Target.IsSliver)...)
}

// bestFree returns the target not yet found that box matches best, or nil.
func bestFree(targets []Target, box labels.Box) (best *Target) {
	most := 0.0
	for i := range targets {
		if iou := box.IoU(targets[i].Box); !targets[i].Found && iou >= MinIoU && iou > most {
			best, most = &targets[i], iou
		}
	}
	return best
}
