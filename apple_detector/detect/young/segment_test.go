package young

import (
	"image"
	"slices"
	"testing"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/vision/mask"
)

func TestAdaptiveMap(t *testing.T) {
	// Blue's mean is half of green's.
	picture := frame.Image{Pix: []byte{20, 200, 150, 100, 40, 90, 10, 20, 0}, Width: 3, Height: 1, Stride: 9}
	var got image.Gray
	if AdaptiveMap(&got, picture, 0, 1); !slices.Equal(got.Pix, []byte{190, 0, 15}) {
		t.Errorf("the paper's map: got %v", got.Pix)
	}
	if AdaptiveMap(&got, picture, 1, 0.8); !slices.Equal(got.Pix, []byte{142, 50, 0}) {
		t.Errorf("with red: got %v", got.Pix)
	}
}

func TestBlobsGoByEccentricityAndThenByArea(t *testing.T) {
	var m mask.Mask
	m.Reset(200, 60)
	// The stem is the largest, but goes first and so sets no standard for the others.
	stem, apple, fruitlet, speck := image.Rect(0, 0, 200, 10), image.Rect(0, 20, 20, 40), image.Rect(30, 20, 39, 29), image.Rect(50, 20, 58, 30)
	for i := range m.Pix {
		if slices.ContainsFunc([]image.Rectangle{stem, apple, fruitlet, speck}, image.Pt(i%200, i/200).In) {
			m.Pix[i] = mask.On
		}
	}
	var labeller mask.Labeller
	dropBlobs(m, labeller.Blobs(m), 0.9, 0.2)
	if left := labeller.Blobs(m); len(left) != 2 || left[0].Bounds != apple || left[1].Bounds != fruitlet {
		t.Errorf("left %+v", left)
	}
}
