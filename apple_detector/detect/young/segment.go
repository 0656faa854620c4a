package young

import (
	"image"
	"slices"

	"gocv.io/x/gocv"

	"orchard/apple_detector/detect/stage"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/vision/mask"
	"orchard/apple_detector/vision/threshold"
)

// segmenter separates what has the colour of young fruit from the rest.
type segmenter struct {
	colour, mask image.Gray
	labeller     mask.Labeller
}

// segment fills the colour map and the cleaned mask.
func (g *segmenter) segment(picture frame.Image, s settings.Young, watch stage.Watcher) {
	AdaptiveMap(&g.colour, picture, s.RedShare, s.BlueWeight)
	watch.Grey("colour", mask.Mask{Pix: g.colour.Pix, Width: picture.Width, Height: picture.Height})

	histogram := threshold.Count(g.colour.Pix)
	level := int(s.ThresholdFactor * histogram.Iterative(s.ThresholdTolerance))
	reshape(&g.mask, picture.Width, picture.Height)
	m := mask.Mask{Pix: g.mask.Pix, Width: picture.Width, Height: picture.Height}
	for i, value := range g.colour.Pix {
		m.Pix[i] = byte((level - int(value)) >> 31) // mask.On above the level, without a branch.
	}
	watch.Grey("threshold", m)

	m.Open(s.OpeningRadius)
	g.labeller.FillHoles(m)
	watch.Grey("morphology", m)

	if s.MaxEccentricity < 1 || s.MinAreaShare > 0 {
		dropBlobs(m, g.labeller.Blobs(m), s.MaxEccentricity, s.MinAreaShare)
	}
	watch.Grey("blobs", m)

	if s.HoughInput == settings.HoughOnMask { // A staircase's gradients point in too few directions to meet.
		mat := m.Mat()
		defer mat.Close()
		gocv.GaussianBlur(mat, &mat, image.Pt(7, 7), 1.5, 1.5, gocv.BorderReplicate)
	}
}

// dropBlobs clears the eccentric blobs, and then those that are small beside the largest one left (Eq. 9).
func dropBlobs(m mask.Mask, blobs []mask.Blob, maxEccentricity, minAreaShare float64) {
	largest := 0
	for _, blob := range blobs {
		if blob.Eccentricity() > maxEccentricity {
			blob.Paint(m, 0)
		} else {
			largest = max(largest, blob.Area)
		}
	}
	for _, blob := range blobs {
		if float64(blob.Area) <= minAreaShare*float64(largest) {
			blob.Paint(m, 0)
		}
	}
}

// AdaptiveMap fills out with the paper's Eq. 1, G - B·mean(B)/mean(G), clipped
// to a byte. The paper has no share of red in G, and a weight of 1 on B.
func AdaptiveMap(out *image.Gray, picture frame.Image, redShare, blueWeight float64) {
	var blues, greens int
	for y := range picture.Height {
		for row := picture.Row(y); len(row) >= 3; row = row[3:] {
			blues += int(row[0])
			greens += int(row[1])
		}
	}
	const one = 1 << 16
	blue, red := int(one*blueWeight*float64(blues)/float64(max(greens, 1))), int(one*redShare)
	reshape(out, picture.Width, picture.Height)
	for y := range picture.Height {
		row, values := picture.Row(y), out.Pix[y*out.Stride:][:picture.Width]
		for x := range values {
			pixel := row[3*x:][:3]
			values[x] = byte(max(0, red*int(pixel[2])+(one-red)*int(pixel[1])-blue*int(pixel[0])+one/2) >> 16)
		}
	}
}

// reshape gives a picture a new size and undefined pixels, in its old memory if they fit.
func reshape(picture *image.Gray, width, height int) {
	*picture = image.Gray{
		Pix: slices.Grow(picture.Pix[:0], width*height)[:width*height], Stride: width, Rect: image.Rect(0, 0, width, height),
	}
}
