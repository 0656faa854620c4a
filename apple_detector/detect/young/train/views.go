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

// View is a picture's candidates and labels.
type View struct {
	Peaks         []hough.Peak
	Labels        []labels.Label
	Width, Height int
}

// Kind is what the labels say of a candidate.
type Kind int

// The kinds. An unclear candidate is not learnt from.
const (
	Unclear Kind = iota
	OnFruit
	OffFruit
)

// KindOf leaves a gap on each side of the overlap that counts as a match.
func (v View) KindOf(peak hough.Peak) Kind {
	const fruitFrom, otherBelow = 0.5, 0.25
	box, best := labels.Around(peak.Circle, v.Width, v.Height), 0.0
	for _, label := range v.Labels {
		iou := box.IoU(label.Box)
		if label.Crowd {
			iou = label.Overlap(box) / box.Area()
		} else if iou >= fruitFrom && !label.IsSliver() {
			return OnFruit
		}
		best = max(best, iou)
	}
	if best < otherBelow {
		return OffFruit
	}
	return Unclear
}

// source is a labelled picture: a photo or a rendered scene.
type source interface {
	Read(*frame.Decoder) (frame.Image, []labels.Label, error)
}

// look proposes circles in each source, altered or as it is, and shows them to see.
func (t *trainer) look(task string, sources []source, alter bool, see func(View)) error {
	for i, source := range sources {
		picture, boxes, err := source.Read(&t.decoder)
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
		see(View{peaks, boxes, picture.Width, picture.Height})
		t.Progress(task, i+1, len(sources))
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
	defer source.Close()
	target, err := altered.Mat()
	if err != nil {
		return altered, err
	}
	defer target.Close()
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
	if t.random.IntN(6) == 0 {
		unripen(altered, 0.5+t.random.Float64()/2, 0.8*t.factor(1.15))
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

// unripen replaces a share of the red by a multiple of the green. Younger
// fruit is no redder than its leaves, and the SVMs must not count on that.
func unripen(picture frame.Image, share, multiple float64) {
	for pixel := picture.Pix; len(pixel) >= 3; pixel = pixel[3:] {
		pixel[2] = byte((1-share)*float64(pixel[2]) + share*multiple*float64(pixel[1]))
	}
}

// factor returns a random factor from 1/most to most.
func (t *trainer) factor(most float64) float64 { return math.Pow(most, 2*t.random.Float64()-1) }
