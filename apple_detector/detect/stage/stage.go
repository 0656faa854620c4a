// Package stage lets a caller watch a pipeline's intermediate pictures.
package stage

import "gocv.io/x/gocv"

// Watcher is shown each stage's picture: 8-bit, grey or BGR, and valid only
// during the call. It is nil unless someone is looking, and pipelines draw
// nothing then.
type Watcher func(name string, picture gocv.Mat)

// Show passes on a picture that the pipeline has anyway.
func (w Watcher) Show(name string, picture gocv.Mat) {
	if w != nil {
		w(name, picture)
	}
}
