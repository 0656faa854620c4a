// Package network finds fruit with two very small networks. The proposer says
// where to look. The examiner says whether a fruit is there, and which pixels
// are its own. Package rim then measures the circle on the picture itself.
package network

import (
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"

	"orchard/apple_detector/detect/relate"
	"orchard/apple_detector/detect/stage"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/vision/pyramid"
)

// Where fruit under leastRadius is wanted, the picture is enlarged until the smallest has enlargedRadius.
const leastRadius, enlargedRadius = 10, 12

// Detector is both pipelines with network proposals.
type Detector struct {
	settings settings.Detect
	proposer proposer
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
	proposing, err := open(s.Network.Model, "proposer", s.Threads, "cells")
	if err != nil {
		return nil, err
	}
	examining, err := open(s.Network.Model, "examiner", 1, "verdicts", "masks")
	if err != nil {
		proposing.Close()
		return nil, err
	}
	d := &Detector{settings: s, workers: make([]worker, s.Threads)}
	d.proposer = proposer{session: proposing, minLogit: float32(math.Log(s.Network.MinProposal / (1 - s.Network.MinProposal)))}
	for i := range d.workers {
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
	_, err := d.workers[0].examiner.look(&d.pyramid, []geom.Circle{{Radius: cell}}, false)
	return err
}

// Close frees the networks.
func (d *Detector) Close() {
	d.proposer.session.Close()
	d.workers[0].examiner.session.Close()
}

// Detect returns the fruit, best score first.
func (d *Detector) Detect(picture frame.Image, watch stage.Watcher) ([]fruit.Fruit, error) {
	if err := d.propose(picture); err != nil {
		return nil, err
	}
	if err := d.judge(); err != nil {
		return nil, err
	}
	if watch != nil {
		if err := d.show(watch, picture); err != nil {
			return nil, err
		}
	}
	var found []*candidate
	for i := range d.candidates {
		if c := &d.candidates[i]; c.fruit.Radius >= d.settings.MinRadius && c.fruit.Radius <= d.settings.MaxRadius {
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
	proposals, err := d.proposer.propose(&d.pyramid, d.settings.MinRadius, d.settings.MaxRadius)
	proposals = distinctProposals(proposals)
	const proposalsPerFruit = 4 // Bounds the time that a frame can take.
	d.candidates = resized(d.candidates, min(len(proposals), proposalsPerFruit*max(d.settings.MaxFruit, batchSize)))
	for i := range d.candidates {
		d.candidates[i].proposal, d.candidates[i].fruit = proposals[i], fruit.Fruit{}
	}
	return err
}

// judge shares the candidates among the workers, a batch at a time.
func (d *Detector) judge() error {
	count := len(d.candidates)
	size := min(batchSize, 1+count/(2*len(d.workers))) // Small enough that the workers end together.
	failures := make([]error, len(d.workers))
	var taken atomic.Int64
	work := func(n int) {
		defer func() {
			if cause := recover(); cause != nil { // The caller could not catch another goroutine's.
				failures[n] = fmt.Errorf("judging a proposal: %v", cause)
			}
		}()
		for failures[n] == nil {
			first := int(taken.Add(int64(size))) - size
			if first >= count {
				return
			}
			failures[n] = d.workers[n].judge(d.candidates[first:min(first+size, count)], &d.pyramid, &d.settings)
		}
	}
	var others sync.WaitGroup
	for n := 1; n < min(len(d.workers), count); n++ {
		others.Go(func() { work(n) })
	}
	work(0)
	others.Wait()
	return errors.Join(failures...)
}
