package train

import (
	"slices"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/labels"
	"orchard/apple_detector/render"
)

// scene is a rendered picture. Scenes show what one orchard's photos lack:
// fruitlets as green as their leaves, blurred backgrounds, tape and tools.
type scene struct {
	picture frame.Image
	labels  []labels.Label
}

func (s scene) Read(*frame.Decoder) (frame.Image, []labels.Label, error) {
	return s.picture, slices.Clone(s.labels), nil
}

func (t *trainer) renderScenes() {
	const side = 384
	for i := range t.Scenes {
		orchard := render.Orchard{Width: side, Height: side, MinRadius: 14, MaxRadius: 45, Kind: render.KindYoung, Leaves: 1, Clutter: i%3 == 0}
		plan := orchard.Scene(t.random.Uint64())
		if i%2 == 1 { // Bare fruit, before a blur or before leaves of its own size.
			plan.Things = slices.DeleteFunc(plan.Things, func(thing render.Thing) bool {
				_, isFruit := thing.(render.Fruit)
				return !isFruit
			})
			plan.Backdrop.LeafLength = 0
			if i%4 == 1 {
				plan.Backdrop.LeafLength, plan.Backdrop.Blur = 45*t.factor(1.5), 0
			}
		}
		picture := plan.Render()
		s := scene{picture: picture.Image}
		for _, f := range picture.Fruit {
			f.Radius *= 1.15 // As loose as people draw boxes.
			// A mostly hidden fruit is neither to be found nor avoided, like those of a crowd.
			s.labels = append(s.labels, labels.Label{Box: labels.Around(f.Circle, side, side), Crowd: f.VisibleFraction < 0.5})
		}
		t.scenes = append(t.scenes, s)
		t.Progress("rendering", i+1, t.Scenes)
	}
}
