package network

import (
	"math"
	"slices"

	"orchard/apple_detector/detect/rim"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/onnx"
	"orchard/apple_detector/vision/pyramid"
)

// These describe the examiner; see training/networks.py.
const (
	patchSide   = 48  // In pixels.
	patchReach  = 1.6 // From the proposed centre, in proposed radii.
	verdictSize = 5
)

// batchSize patches and their features fit in a core's own cache.
const batchSize = 8

// verdict is what the examiner says of a proposal.
type verdict struct {
	rim.Guess
	Logit float64
}

// examiner looks closely at a few proposals at a time. Examiners may share a session.
type examiner struct {
	session *onnx.Session
	*batch
}

// batch is an allocation of its own, since memory shown to C may hold no pointers.
type batch struct {
	patches  [batchSize * patchSide * patchSide * 3]byte
	verdicts [batchSize * verdictSize]float32
	masks    [batchSize * rim.MaskSide * rim.MaskSide]float32
}

// examine gives a verdict on each of at most batchSize proposals.
func (e *examiner) examine(verdicts []verdict, picture *pyramid.Pyramid, proposals []proposal) error {
	var circles [batchSize]geom.Circle
	for i, p := range proposals {
		circles[i] = p.Circle
	}
	if err := e.look(verdicts, picture, circles[:len(proposals)], false); err != nil || T("look", 2) == 0 {
		return err
	}
	var second [batchSize]verdict
	if T("look", 2) >= 2 {
		for i := range proposals {
			circles[i] = verdicts[i].Circle
		}
	}
	if err := e.look(second[:], picture, circles[:len(proposals)], true); err != nil {
		return err
	}
	for i := range proposals {
		a, b := &verdicts[i], &second[i]
		b.Mask.Average(&a.Mask)
		b.Circle = geom.Circle{X: (a.X + b.X) / 2, Y: (a.Y + b.Y) / 2, Radius: (a.Radius + b.Radius) / 2}
		b.Stddev, b.Logit = (a.Stddev+b.Stddev)/2, (a.Logit+b.Logit)/2
		*a = *b
	}
	return nil
}

func (e *examiner) look(verdicts []verdict, picture *pyramid.Pyramid, circles []geom.Circle, mirrored bool) error {
	const patchSize, maskSize = patchSide * patchSide * 3, rim.MaskSide * rim.MaskSide
	for i, p := range circles {
		verdicts[i].Mask.Around = geom.Circle{X: p.X, Y: p.Y, Radius: patchReach * p.Radius}
		patch := e.patches[i*patchSize:][:patchSize]
		picture.CutColour(patch, patchSide, verdicts[i].Mask.Around, beyond)
		if mirrored {
			for row := range slices.Chunk(patch, 3*patchSide) {
				for l, r := 0, len(row)-3; l < r; l, r = l+3, r-3 {
					*(*[3]byte)(row[l:]), *(*[3]byte)(row[r:]) = [3]byte(row[r:]), [3]byte(row[l:])
				}
			}
		}
	}
	n := int64(len(circles))
	err := onnx.Run(e.session,
		onnx.Tensor[byte]{Data: e.patches[:n*patchSize], Shape: []int64{n, 1, patchSide, 3 * patchSide}},
		onnx.Tensor[float32]{Data: e.verdicts[:n*verdictSize], Shape: []int64{n, verdictSize}},
		onnx.Tensor[float32]{Data: e.masks[:n*maskSize], Shape: []int64{n, rim.MaskSide, rim.MaskSide}})
	for i, p := range circles {
		if mirrored {
			e.verdicts[i*verdictSize+1] *= -1
			for row := range slices.Chunk(e.masks[i*maskSize:][:maskSize], rim.MaskSide) {
				slices.Reverse(row)
			}
		}
		value := func(k int) float64 { return float64(e.verdicts[i*verdictSize+k]) }
		v := &verdicts[i]
		v.Logit = value(0)
		v.Circle = geom.Circle{X: p.X + p.Radius*value(1), Y: p.Y + p.Radius*value(2), Radius: p.Radius * math.Exp(value(3))}
		v.Stddev = math.Sqrt2 * v.Radius * math.Exp(value(4)) // Of a Laplace distribution with that mean error.
		copy(v.Mask.Logits[:], e.masks[i*maskSize:])
	}
	return err
}
