package network

import (
	"math"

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
	const patchSize, maskSize = patchSide * patchSide * 3, rim.MaskSide * rim.MaskSide
	for i, p := range proposals {
		verdicts[i].Mask.Around = geom.Circle{X: p.X, Y: p.Y, Radius: patchReach * p.Radius}
		picture.CutColour(e.patches[i*patchSize:][:patchSize], patchSide, verdicts[i].Mask.Around, beyond)
	}
	n := int64(len(proposals))
	err := onnx.Run(e.session,
		onnx.Tensor[byte]{Data: e.patches[:n*patchSize], Shape: []int64{n, 1, patchSide, 3 * patchSide}},
		onnx.Tensor[float32]{Data: e.verdicts[:n*verdictSize], Shape: []int64{n, verdictSize}},
		onnx.Tensor[float32]{Data: e.masks[:n*maskSize], Shape: []int64{n, rim.MaskSide, rim.MaskSide}})
	for i, p := range proposals {
		value := func(k int) float64 { return float64(e.verdicts[i*verdictSize+k]) }
		v := &verdicts[i]
		v.Logit = value(0)
		v.Circle = geom.Circle{X: p.X + p.Radius*value(1), Y: p.Y + p.Radius*value(2), Radius: p.Radius * math.Exp(value(3))}
		v.Stddev = math.Sqrt2 * v.Radius * math.Exp(value(4)) // Of a Laplace distribution with that mean error.
		copy(v.Mask.Logits[:], e.masks[i*maskSize:])
	}
	return err
}
