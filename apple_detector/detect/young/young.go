// Package young finds young green apples by the published method: an adaptive
// colour map, an iterative threshold, morphology, blob analysis, a phase-coded
// Hough transform, and an SVM on each circle's HOG. docs/young.md lists where
// the defaults depart from the paper.
package young

import (
	"slices"

	"orchard/apple_detector/detect/limits"
	"orchard/apple_detector/detect/relate"
	"orchard/apple_detector/detect/stage"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/settings"
)

// Detector is the whole pipeline.
type Detector struct {
	settings   settings.Detect
	proposer   *Proposer
	verifier   *Verifier
	measurer   measurer
	candidates []Candidate
}

// New returns a detector for checked settings, loading its model.
func New(s settings.Detect) (*Detector, error) {
	model, err := LoadModel(s.Young.Model)
	if err != nil {
		return nil, err
	}
	return &Detector{settings: s, proposer: NewProposer(s), verifier: NewVerifier(model)}, nil
}

// Detect returns the fruit, best score first.
func (d *Detector) Detect(picture frame.Image, watch stage.Watcher) ([]fruit.Fruit, error) {
	peaks, err := d.proposer.Propose(picture, watch)
	if err != nil {
		return nil, err
	}
	s, pyramid := d.settings, &d.proposer.Pyramid
	d.candidates = d.verifier.Judge(d.candidates, pyramid, peaks, s.Young)
	showCircles(watch, "hough", picture, len(peaks), func(i int) geom.Circle { return peaks[i].Circle })
	showCircles(watch, "described", picture, len(d.candidates), func(i int) geom.Circle { return d.candidates[i].Circle })
	accepted := Distinct(slices.DeleteFunc(d.candidates, func(c Candidate) bool { return c.Score < s.MinScore }))
	showCircles(watch, "verified", picture, len(accepted), func(i int) geom.Circle { return accepted[i].Circle })

	fruits := make([]fruit.Fruit, 0, len(accepted))
	for _, c := range accepted {
		f := d.measurer.measure(pyramid, c.Circle, s.Young.Refit)
		if f.Score = c.Score; limits.Admit(&f, &s) {
			fruits = append(fruits, f)
		}
	}
	// Two Hough circles may have settled on one rim.
	fruits = dropRepeats(fruits, func(f fruit.Fruit) geom.Circle { return f.Circle })
	fruits = fruits[:min(len(fruits), s.MaxFruit)]
	relate.Fruits(fruits, picture.Width, picture.Height, nil)
	return fruits, nil
}

// Close does nothing: the detector holds only Go's memory.
func (d *Detector) Close() {}
