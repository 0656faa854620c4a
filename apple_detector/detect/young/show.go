package young

import (
	"image"
	"image/color"

	"gocv.io/x/gocv"

	"orchard/apple_detector/detect/stage"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/geom"
)

// showCircles shows a copy of the picture with n circles on it.
func showCircles(watch stage.Watcher, name string, picture frame.Image, n int, circle func(i int) geom.Circle) {
	if watch == nil {
		return
	}
	canvas := picture.Clone()
	mat, err := canvas.Mat()
	if err != nil {
		return // Only an empty picture has no Mat.
	}
	defer mat.Close()
	for i := range n {
		c := circle(i)
		gocv.Circle(&mat, image.Pt(int(c.X+0.5), int(c.Y+0.5)), int(c.Radius+0.5), color.RGBA{R: 255, B: 255}, 1)
	}
	watch.Colour(name, canvas)
}
