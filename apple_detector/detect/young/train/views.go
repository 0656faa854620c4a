package train

import (
	"image"
	"math"
	"runtime"

	"gocv.io/x/gocv"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/labels"
	"orchard/apple_detector/vision/hough"
)

// view is a picture's candidates and labels. The picture is in the proposer's pyramid.
type view struct {
	peaks         []hough.Peak
	labels        []labels.Label
	width, height int
}

// kind is what the labels say of a candidate.
type kind int

const (
	unclear kind = iota
	onFruit
	offFruit
)

var PosIoU, NegIoU = 0.5, 0.25

func (v view) kindOf(peak hough.Peak) kind {
	box, best := labels.Around(peak.Circle, v.width, v.height), 0.0
	for _, label := range v.labels {
		if label.Crowd && label.Overlap(box) > 0 {
			return unclear
		}
		iou := box.IoU(label.Box)
		if iou >= PosIoU && !label.IsSliver() {
			return onFruit
		}
		best = max(best, iou)
	}
	if best < NegIoU {
		return offFruit
	}
	return unclear
}

// look proposes circles in each photo, altered or as it is, and shows them to see.
func (t *trainer) look(task string, photos []labels.Photo, alter bool, see func(view)) error {
	for i, photo := range photos {
		picture, boxes, err := photo.Read(&t.decoder)
		if err == nil && alter {
			picture, err = t.alter(picture, boxes)
		}
		if err != nil {
			return err
		}
		peaks, err := t.proposer.Propose(picture, nil)
		if err != nil {
			return err
		}
		see(view{peaks, boxes, picture.Width, picture.Height})
		t.Progress(task, i+1, len(photos))
	}
	return nil
}

// alter returns the picture as another camera might have taken it, and moves its labels to match.
func (t *trainer) alter(picture frame.Image, boxes []labels.Label) (frame.Image, error) {
	zoom := t.factor(1.3)
	altered := frame.NewImage(max(1, int(zoom*float64(picture.Width))), max(1, int(zoom*float64(picture.Height))))
	source, err := picture.Mat()
	if err != nil {
		return altered, err
	}
	defer source.Close() //nolint:errcheck // It cannot fail.
	target, err := altered.Mat()
	if err != nil {
		return altered, err
	}
	defer target.Close() //nolint:errcheck // It cannot fail.
	gocv.Resize(source, &target, image.Pt(altered.Width, altered.Height), 0, 0, gocv.InterpolationLinear)
	runtime.KeepAlive(picture.Pix)
	mirror, width := t.random.IntN(2) == 0, float64(altered.Width)
	if mirror {
		gocv.Flip(target, &target, 1)
	}
	for i := range boxes {
		b := boxes[i].Scaled(width/float64(picture.Width), float64(altered.Height)/float64(picture.Height))
		if mirror {
			b.Left, b.Right = width-b.Right, width-b.Left
		}
		boxes[i].Box = b
	}
	if t.random.IntN(2) == 0 {
		t.relight(altered)
	}
	return altered, nil
}

// relight changes exposure, contrast and white balance, and adds noise.
func (t *trainer) relight(picture frame.Image) {
	exposure, gamma, noise := 0.8*t.factor(1.5), t.factor(1.3), t.random.IntN(8)
	var curves [3][256]int
	for channel, cast := range []float64{t.factor(1.25), 1, t.factor(1.1)} {
		for v := range 256 {
			curves[channel][v] = int(255 * exposure * cast * math.Pow(float64(v)/255, gamma))
		}
	}
	for pixel := picture.Pix; len(pixel) >= 3; pixel = pixel[3:] {
		bits := t.random.Uint32()
		for channel := range 3 {
			pixel[channel] = byte(max(0, min(curves[channel][pixel[channel]]+int(int8(bits>>(8*channel)))*noise/128, 255)))
		}
	}
}

// factor returns a random factor from 1/most to most.
func (t *trainer) factor(most float64) float64 { return math.Pow(most, 2*t.random.Float64()-1) }
