package frame_test

import (
	"math"
	"testing"

	"orchard/apple_detector/detect"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/render"
	"orchard/apple_detector/settings"
)

// Beside the apples is a blue ball, which would be red if the channels were exchanged.
func sceneWithBall() frame.Image {
	return render.Scene{
		Width: 640, Height: 480, Backdrop: render.Backdrop{Depth: 1.5, LeafLength: 30}, Noise: 1,
		Things: []render.Thing{
			render.Fruit{Circle: geom.Circle{X: 319.5, Y: 239.5, Radius: 24}, Depth: 1},
			render.Fruit{Circle: geom.Circle{X: 120.3, Y: 330.8, Radius: 45}, Depth: 0.6, Seed: 1},
			render.Fruit{Circle: geom.Circle{X: 180, Y: 360, Radius: 42}, Depth: 0.7, Seed: 2},
			render.Plate{X: 500, Y: 120, Length: 60, Width: 60, Corner: 30, Depth: 1, Colour: render.Colour{R: 0.1, G: 0.15, B: 0.75}},
		},
	}.Render().Image
}

func TestOneSceneGivesTheSameFruitInEveryEncoding(t *testing.T) {
	scene := sceneWithBall()
	forms := map[string]func(*frame.Decoder) (frame.Image, error){}
	for i, encoding := range encodings {
		raw := shoot(scene, encoding, i%3*2, i%2 == 0)
		forms[encoding] = func(d *frame.Decoder) (frame.Image, error) { return d.Raw(raw) }
	}
	for format, data := range map[string][]byte{
		"jpeg":                         asJPEG(t, standard(scene)),
		"rgb8; jpeg compressed bgr8":   asJPEG(t, standard(scene)),
		"rgb8; png compressed bgr8":    asPNG(t, standard(scene)),
		"bayer_rggb8; png compressed ": mosaicPNG(t, scene, "bayer_rggb8"),
	} {
		forms[format] = func(d *frame.Decoder) (frame.Image, error) { return d.Compressed(format, data) }
	}

	for _, proposals := range []string{settings.ProposalsColour, settings.ProposalsNetwork} {
		t.Run(proposals, func(t *testing.T) {
			s := settings.Default().Detect
			s.Proposals = proposals
			detector, err := detect.New(s)
			if err != nil {
				t.Fatal(err)
			}
			defer detector.Close()
			want, err := detector.Detect(scene, nil)
			if err != nil || len(want) != 3 {
				t.Fatalf("the scene itself gives %v (%v)", circles(want), err)
			}
			var d frame.Decoder
			worst := 0.0
			for name, decode := range forms {
				picture, err := decode(&d)
				if err != nil {
					t.Fatal(err)
				}
				got, err := detector.Detect(picture, nil)
				off := furthest(got, want)
				if worst = max(worst, off); err != nil || len(got) != len(want) || off > 1 {
					t.Errorf("%s: %d fruit, off by up to %.2f px (%v)", name, len(got), off, err)
				}
			}
			t.Logf("the largest difference is %.2f px", worst)
		})
	}
}

// furthest returns the most that a wanted centre or radius is from that of its match.
func furthest(got, want []fruit.Fruit) (worst float64) {
	for _, w := range want {
		nearest := math.Inf(1)
		for _, g := range got {
			nearest = min(nearest, max(g.Distance(w.X, w.Y), math.Abs(g.Radius-w.Radius)))
		}
		worst = max(worst, nearest)
	}
	return worst
}

func circles(fruits []fruit.Fruit) (all []geom.Circle) {
	for _, f := range fruits {
		all = append(all, f.Circle)
	}
	return all
}
