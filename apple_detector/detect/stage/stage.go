// Package stage lets a caller watch a pipeline's intermediate pictures.
package stage

import (
	"runtime"

	"gocv.io/x/gocv"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/vision/mask"
)

// Watcher is shown each stage's picture: 8-bit, grey or BGR, and valid only
// during the call. It is nil unless someone is looking, and pipelines draw
// nothing then.
type Watcher func(name string, picture gocv.Mat)

// Grey shows a picture of one channel that the pipeline has anyway.
func (w Watcher) Grey(name string, picture mask.Mask) {
	if w != nil {
		w.show(name, picture.Mat())
		runtime.KeepAlive(picture.Pix)
	}
}

// Colour shows a picture, unless it is empty.
func (w Watcher) Colour(name string, picture frame.Image) {
	if w == nil {
		return
	}
	if mat, err := picture.Mat(); err == nil {
		w.show(name, mat)
		runtime.KeepAlive(picture.Pix)
	}
}

func (w Watcher) show(name string, mat gocv.Mat) {
	defer mat.Close()
	w(name, mat)
}
