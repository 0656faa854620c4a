// Package network finds fruit with two very small networks. The proposer says
// where to look. The examiner says whether a fruit is there, and which pixels
// are its own. Package rim then measures the circle on the picture itself.
package network

import (
	"fmt"
	"math"

	"orchard/apple_detector/detect/limits"
	"orchard/apple_detector/detect/relate"
	"orchard/apple_detector/detect/stage"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/onnx"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/vision/pyramid"
)

// Where fruit under leastRadius is wanted, the picture is enlarged until the smallest has enlargedRadius.
const leastRadius, enlargedRadius = 10, 12

// Detector is both pipelines with network proposals.
type Detector struct {
	settings settings.Detect
	workers  []worker

	pyramid    pyramid.Pyramid
	candidates []candidate
}

// New loads the model, and tries it.
func New(s settings.Detect) (_ *Detector, err error) {
	defer func() {
		if err != nil && s.Network.Model != "" {
			err = fmt.Errorf("network.model %q: %w", s.Network.Model, err)
		}
	}()
	proposing, err := open(s.Network.Model, "proposer", onnx.AnyShapes, "cells")
	if err != nil {
		return nil, err
	}
	examining, err := open(s.Network.Model, "examiner", onnx.FewShapes, "verdicts", "masks")
	if err != nil {
		proposing.Close()
		return nil, err
	}
	d := &Detector{settings: s, workers: make([]worker, s.Threads)}
	for i := range d.workers {
		d.workers[i].proposer = proposer{session: proposing, minLogit: float32(math.Log(s.Network.MinProposal / (1 - s.Network.MinProposal)))}
		d.workers[i].examiner = examiner{session: examining, tensors: new(tensors)}
	}
	if err := d.try(); err != nil {
		d.Close()
		return nil, fmt.Errorf("the networks do not run as they should: %w", err)
	}
	return d, nil
}

// try runs both networks once, so that a model of other shapes is refused now, and not at every frame.
func (d *Detector) try() error {
	if err := d.propose(frame.NewImage(2*block, block)); err != nil {
		return err
	}
	_, err := d.workers[0].examiner.look(&d.pyramid, []glance{{Circle: geom.Circle{Radius: cell}}})
	return err
}

// Close frees the networks.
func (d *Detector) Close() {
	d.workers[0].proposer.session.Close()
	d.workers[0].examiner.session.Close()
}

// Detect returns the fruit, best score first.
func (d *Detector) Detect(picture frame.Image, watch stage.Watcher) ([]fruit.Fruit, error) {
	if err := d.propose(picture); err != nil {
		return nil, err
	}
	// No worker takes so many at once that another is left without.
	batch := min(batchSize, (len(d.candidates)+len(d.workers)-1)/len(d.workers))
	err := share(d.workers, d.candidates, func(w *worker, q *queue[candidate]) error { return w.judge(q, batch, &d.pyramid, &d.settings) })
	if err != nil {
		return nil, err
	}
	if watch != nil {
		if err := d.show(watch, picture); err != nil {
			return nil, err
		}
	}
	var found []*candidate
	for i := range d.candidates {
		if c := &d.candidates[i]; showsRim(&c.fruit, picture) && limits.Admit(&c.fruit, &d.settings) {
			found = append(found, c)
		}
	}
	found = distinctFruit(found)
	fruits := make([]fruit.Fruit, min(len(found), d.settings.MaxFruit))
	for i := range fruits {
		fruits[i] = found[i].fruit
	}
	relate.Fruits(fruits, picture.Width, picture.Height, func(i int, x, y float64) bool {
		return found[i].verdict.Mask.Logit(x, y) > 0
	})
	return fruits, nil
}

// showsRim tells a fruit from a blank frame, which looks like a fruit that fills it.
func showsRim(f *fruit.Fruit, picture frame.Image) bool {
	const fewestPoints, widest = 3, 1.1 // The latter in long sides of the frame.
	return len(f.Contour) >= fewestPoints && 2*f.Radius <= widest*float64(max(picture.Width, picture.Height))
}

// propose builds the pyramid, and makes a candidate of each proposal.
func (d *Detector) propose(picture frame.Image) error {
	longSide := 0 // The picture's own.
	if d.settings.MinRadius < leastRadius {
		room := math.Sqrt(frame.MaxPixels / float64(max(1, picture.Width*picture.Height)))
		longSide = int(float64(max(picture.Width, picture.Height)) * max(1, min(enlargedRadius/d.settings.MinRadius, room)))
	}
	if err := d.pyramid.Build(picture, longSide); err != nil {
		return err
	}
	bands := bandsOf(&d.pyramid, d.settings.MinRadius, d.settings.MaxRadius)
	err := share(d.workers, bands, func(w *worker, q *queue[band]) (err error) {
		for b := q.next(); b != nil && err == nil; b = q.next() {
			err = w.proposer.search(b)
		}
		return err
	})
	var proposals []proposal
	for _, b := range bands {
		proposals = append(proposals, b.found...)
	}
	proposals = distinctProposals(proposals)
	const proposalsPerFruit, fewestProposals = 4, 32 // They bound the time that a frame can take.
	d.candidates = resized(d.candidates, min(len(proposals), max(proposalsPerFruit*d.settings.MaxFruit, fewestProposals)))
	for i := range d.candidates {
		d.candidates[i] = candidate{proposal: proposals[i]}
	}
	return err
}
