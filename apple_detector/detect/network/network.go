// Package network finds fruit with two very small networks. The proposer says
// where to look. The examiner says whether a fruit is there, and which pixels
// are its own. Package rim then measures the circle on the picture itself.
package network

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"orchard/apple_detector/detect/relate"
	"orchard/apple_detector/detect/rim"
	"orchard/apple_detector/detect/stage"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/vision/pyramid"
)

var T = rim.T

// Detector is the pipeline with network proposals.
type Detector struct {
	settings settings.Detect
	proposer proposer
	workers  []worker

	pyramid   pyramid.Pyramid
	proposals []proposal
	verdicts  []verdict
}

// worker holds what one thread needs to turn proposals into fruit.
type worker struct {
	examiner
	rim.Measurer
}

// New loads the model.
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
		d.workers[i].examiner = examiner{examining, new(batch)}
	}
	return d, nil
}

// Close frees the networks.
func (d *Detector) Close() {
	d.proposer.session.Close()
	d.workers[0].session.Close()
}

// Detect returns the fruit, best score first.
func (d *Detector) Detect(picture frame.Image, watch stage.Watcher) ([]fruit.Fruit, error) {
	if err := d.propose(picture); err != nil {
		return nil, err
	}
	candidates, err := d.measure()
	if err != nil {
		return nil, err
	}
	if watch != nil {
		if err := d.show(watch, picture); err != nil {
			return nil, err
		}
	}
	kept := d.choose(candidates)
	fruits := make([]fruit.Fruit, len(kept))
	for n, i := range kept {
		fruits[n] = candidates[i]
	}
	relate.Fruits(fruits, picture.Width, picture.Height, func(n int, x, y float64) bool {
		return d.verdicts[kept[n]].Mask.Logit(x, y) > 0
	})
	if T("debug", 0) > 0 {
		for n, i := range kept {
			fruits[n].XStddev, fruits[n].YStddev = d.proposals[i].Logit, d.verdicts[i].Logit
		}
	}
	return fruits, nil
}

// propose builds the pyramid and lists the proposals, surest first.
func (d *Detector) propose(picture frame.Image) (err error) {
	if err := d.pyramid.Build(picture, 0); err != nil {
		return err
	}
	d.proposals = d.proposals[:0]
	for _, s := range searches(d.settings.MinRadius, d.settings.MaxRadius) {
		if s.level >= len(d.pyramid.Levels) {
			break
		}
		if d.proposals, err = d.proposer.propose(d.proposals, &d.pyramid.Levels[s.level], s); err != nil {
			return err
		}
	}
	slices.SortStableFunc(d.proposals, func(a, b proposal) int { return cmp.Compare(b.Logit, a.Logit) })
	const proposalsPerFruit = 4 // Bounds the time that a frame can take.
	d.proposals = d.proposals[:min(len(d.proposals), proposalsPerFruit*d.settings.MaxFruit)]
	return nil
}

// measure examines each proposal, and measures those that score well enough. The others are left zero.
func (d *Detector) measure() ([]fruit.Fruit, error) {
	count := len(d.proposals)
	d.verdicts = resized(d.verdicts, count)
	candidates, failures := make([]fruit.Fruit, count), make([]error, len(d.workers))
	size := max(1, min(batchSize, (count+len(d.workers)-1)/len(d.workers)))
	var taken atomic.Int64
	work := func(w *worker) error {
		for {
			first := int(taken.Add(int64(size))) - size
			if first >= count {
				return nil
			}
			end := min(first+size, count)
			if err := w.examine(d.verdicts[first:end], &d.pyramid, d.proposals[first:end]); err != nil {
				return err
			}
			for i := first; i < end; i++ {
				if s := d.score(i); s >= d.settings.MinScore {
					candidates[i] = w.Measure(&d.pyramid, &d.verdicts[i].Guess)
					candidates[i].Score = s
				}
			}
		}
	}
	var group sync.WaitGroup
	for n := 1; n < len(d.workers) && n*size < count; n++ {
		group.Go(func() { failures[n] = work(&d.workers[n]) })
	}
	failures[0] = work(&d.workers[0])
	group.Wait()
	return candidates, errors.Join(failures...)
}

// score joins the two networks' opinions, which err in different places.
func (d *Detector) score(i int) float64 {
	return sigmoid(T("wp", 1)*d.proposals[i].Logit + T("we", 0.3)*d.verdicts[i].Logit + T("bias", 0))
}

// choose returns the indices of the candidates to report, best first, one for each fruit.
func (d *Detector) choose(candidates []fruit.Fruit) []int {
	var order, kept []int
	for i, c := range candidates {
		if c.Radius >= d.settings.MinRadius && c.Radius <= d.settings.MaxRadius {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(candidates[b].Score, candidates[a].Score) })
	for _, i := range order {
		var near []*rim.Mask
		same := false
		for _, k := range kept {
			if a, b := candidates[i].Circle, candidates[k].Circle; a.Distance(b.X, b.Y) < a.Radius+b.Radius {
				near, same = append(near, &d.verdicts[k].Mask), same || a.IoU(b) > T("iou", 0.6)
			}
		}
		if len(kept) < d.settings.MaxFruit && !same && (near == nil || d.verdicts[i].Mask.SharedWith(near) < T("shared", 0.5)) {
			kept = append(kept, i)
		}
	}
	return kept
}
