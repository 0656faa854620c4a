package network

import (
	"orchard/apple_detector/detect/stage"
	"orchard/apple_detector/draw"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
)

// show draws what the two networks said of the picture, before anything was measured.
func (d *Detector) show(watch stage.Watcher, picture frame.Image) error {
	var proposed, examined []fruit.Fruit
	masks := frame.NewImage(picture.Width, picture.Height)
	for i := range d.candidates {
		c := &d.candidates[i]
		proposed = append(proposed, fruit.Fruit{Circle: c.proposal.Circle, Score: sigmoid(c.proposal.logit)})
		if c.fruit.Score > 0 {
			examined = append(examined, fruit.Fruit{Circle: c.verdict.Circle, Score: c.fruit.Score})
			copyOwnPixels(masks, picture, &c.verdict)
		}
	}
	if err := showCircles(watch, "proposals", picture.Clone(), proposed); err != nil {
		return err
	}
	return showCircles(watch, "masks", masks, examined)
}

func copyOwnPixels(to, from frame.Image, v *verdict) {
	c := v.Mask.Around
	for y := max(0, int(c.Y-c.Radius)); y < min(from.Height, int(c.Y+c.Radius)); y++ {
		for x := max(0, int(c.X-c.Radius)); x < min(from.Width, int(c.X+c.Radius)); x++ {
			if v.Mask.Logit(float64(x), float64(y)) > 0 {
				copy(to.Row(y)[3*x:][:3], from.Row(y)[3*x:])
			}
		}
	}
}

func showCircles(watch stage.Watcher, name string, canvas frame.Image, circles []fruit.Fruit) error {
	if err := draw.Fruits(canvas, circles); err != nil {
		return err
	}
	watch.Colour(name, canvas)
	return nil
}
