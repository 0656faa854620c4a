package overlapped

import (
	"image"
	"slices"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/vision/mask"
	"orchard/apple_detector/vision/pyramid"
)

// region is one blob of the mask, cut from one level of the pyramid.
type region struct {
	level   *pyramid.Level
	origin  image.Point // of the cut, on the level
	picture frame.Image // the level's colours, fading to black outside the blob
	inside  mask.Mask
	cover   []float32 // the share of each pixel that the blob fills
}

// cut takes a blob found on the pyramid's first level from any of its levels, with a clear margin.
func (r *region) cut(blob mask.Blob, first, level *pyramid.Level, margin int) {
	sx, sy := level.ScaleX/first.ScaleX, level.ScaleY/first.ScaleY
	b := blob.Bounds
	box := image.Rect(int(float64(b.Min.X)*sx), int(float64(b.Min.Y)*sy), int(float64(b.Max.X)*sx)+1, int(float64(b.Max.Y)*sy)+1).Inset(-margin)
	w, h := box.Dx(), box.Dy()
	r.level, r.origin = level, box.Min

	r.cover = slices.Grow(r.cover[:0], w*h)[:w*h]
	clear(r.cover)
	for _, run := range blob.Runs {
		x0, x1 := float64(run.X0)*sx-float64(box.Min.X), float64(run.X1)*sx-float64(box.Min.X)
		y0, y1 := float64(run.Y)*sy-float64(box.Min.Y), float64(run.Y+1)*sy-float64(box.Min.Y)
		for y := int(y0); float64(y) < y1; y++ {
			row, height := r.cover[y*w:][:w], shared(y, y0, y1)
			for x := int(x0); float64(x) < x1; x++ {
				row[x] += height * shared(x, x0, x1)
			}
		}
	}

	r.inside.Reset(w, h)
	r.picture = frame.Image{Pix: slices.Grow(r.picture.Pix[:0], 3*w*h)[:3*w*h], Width: w, Height: h, Stride: 3 * w}
	clear(r.picture.Pix)
	within := box.Intersect(image.Rect(0, 0, level.Width, level.Height))
	for y := within.Min.Y; y < within.Max.Y; y++ {
		row := level.Row(y)
		for x := within.Min.X; x < within.Max.X; x++ {
			i := (y-box.Min.Y)*w + x - box.Min.X
			cover := r.cover[i]
			if cover == 0 {
				continue
			}
			if cover >= 0.5 {
				r.inside.Pix[i] = mask.On
			}
			for c := range 3 {
				r.picture.Pix[3*i+c] = byte(cover * float32(row[3*x+c]))
			}
		}
	}
}

// shared returns how much of the span from low to high lies in the unit span that starts at i.
func shared(i int, low, high float64) float32 {
	start, end := float64(i), float64(i+1)
	if low > start {
		start = low
	}
	if high < end {
		end = high
	}
	return float32(end - start)
}

// index returns the pixel nearest to (x, y), or a clear one if that is beyond the cut.
func (r *region) index(x, y float64) int {
	i, j := int(x+0.5), int(y+0.5)
	if i < 0 || j < 0 || i >= r.inside.Width || j >= r.inside.Height {
		return 0
	}
	return j*r.inside.Width + i
}

func (r *region) contains(x, y float64) bool { return r.inside.Pix[r.index(x, y)] != 0 }

// inFrame reports whether (x, y) is far enough from the picture's border for an edge there to be a fruit's.
func (r *region) inFrame(x, y float64) bool {
	const border = 1.5
	x, y = x+float64(r.origin.X), y+float64(r.origin.Y)
	return x > border && y > border && x < float64(r.level.Width-1)-border && y < float64(r.level.Height-1)-border
}

func (r *region) toInput(c geom.Circle) geom.Circle {
	c.X, c.Y = c.X+float64(r.origin.X), c.Y+float64(r.origin.Y)
	return r.level.ToInput(c)
}
