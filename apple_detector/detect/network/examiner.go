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
	patchSize   = 3 * patchSide * patchSide
	maskSize    = rim.MaskSide * rim.MaskSide
	verdictSize = 5
)

// batchSize patches and their features fit in a core's own cache.
const batchSize = 12

// glance is a circle to look at. The network errs differently on a mirrored patch, so the two together err less.
type glance struct {
	geom.Circle
	mirrored bool
}

// verdict is what the examiner says of a circle.
type verdict struct {
	rim.Guess
	logit     float64
	greenness float64 // Of the fruit's own pixels: (G - R) / (G + R).
}

// join moves the verdict halfway to a later one.
func (v *verdict) join(later *verdict) {
	v.Circle = geom.Circle{X: (v.X + later.X) / 2, Y: (v.Y + later.Y) / 2, Radius: (v.Radius + later.Radius) / 2}
	v.Stddev, v.logit, v.greenness = (v.Stddev+later.Stddev)/2, (v.logit+later.logit)/2, (v.greenness+later.greenness)/2
	v.Mask = later.Mask.Joined(&v.Mask)
}

// examiner looks closely at a few circles at a time. Examiners may share a session.
type examiner struct {
	session  *onnx.Session
	tensors  *tensors
	verdicts [batchSize]verdict
}

// tensors is an allocation of its own, since memory shown to C may hold no pointers.
type tensors struct {
	patches  [batchSize * patchSize]byte
	verdicts [batchSize * verdictSize]float32
	masks    [batchSize * maskSize]float32
}

// look returns a verdict on each of at most batchSize glances, valid until the next call.
func (e *examiner) look(picture *pyramid.Pyramid, glances []glance) ([]verdict, error) {
	t, n := e.tensors, int64(len(glances))
	for i, c := range glances {
		patch, around := t.patches[i*patchSize:][:patchSize], geom.Circle{X: c.X, Y: c.Y, Radius: patchReach * c.Radius}
		picture.CutColour(patch, patchSide, around, c.mirrored, beyond)
		e.verdicts[i].Mask.Around = around
	}
	err := onnx.Run(e.session,
		onnx.Tensor[byte]{Data: t.patches[:n*patchSize], Shape: []int64{n, 1, patchSide, 3 * patchSide}},
		onnx.Tensor[float32]{Data: t.verdicts[:n*verdictSize], Shape: []int64{n, verdictSize}},
		onnx.Tensor[float32]{Data: t.masks[:n*maskSize], Shape: []int64{n, rim.MaskSide, rim.MaskSide}})
	if err != nil {
		return nil, err
	}
	for i, c := range glances {
		v, said := &e.verdicts[i], t.verdicts[i*verdictSize:]
		logit, dx, dy, growth, logError := float64(said[0]), float64(said[1]), float64(said[2]), float64(said[3]), float64(said[4])
		copy(v.Mask.Logits[:], t.masks[i*maskSize:])
		v.greenness = greenness(t.patches[i*patchSize:], &v.Mask)
		if c.mirrored {
			dx = -dx
			for row := range slices.Chunk(v.Mask.Logits[:], rim.MaskSide) {
				slices.Reverse(row)
			}
		}
		v.logit, v.Circle = logit, geom.Circle{X: c.X + c.Radius*dx, Y: c.Y + c.Radius*dy, Radius: c.Radius * math.Exp(growth)}
		v.Stddev = math.Sqrt2 * v.Radius * math.Exp(logError) // Of a Laplace distribution with that mean error.
		// A circle outside its patch is no answer. Nor is NaN, which a grower's model may give.
		if sound := max(math.Abs(dx), math.Abs(dy), math.Abs(growth)) < patchReach && v.Stddev < c.Radius*patchReach; !sound {
			v.Circle, v.logit = c.Circle, math.Inf(-1)
		}
	}
	return e.verdicts[:n], nil
}

func greenness(patch []byte, mask *rim.Mask) float64 {
	const (
		stride = patchSide / rim.MaskSide
		noise  = 10 // Levels; the colour of what is nearly black means little.
	)
	difference, sum := 0, 1
	for i, logit := range &mask.Logits {
		if logit > 0 {
			pixel := patch[3*stride*(i/rim.MaskSide*patchSide+i%rim.MaskSide):]
			difference, sum = difference+int(pixel[1])-int(pixel[2]), sum+int(pixel[1])+int(pixel[2])+noise
		}
	}
	return float64(difference) / float64(sum)
}
