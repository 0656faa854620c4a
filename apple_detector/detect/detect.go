// Package detect finds the circles of fruit in a picture, by the pipeline that
// the settings choose.
package detect

import (
	"orchard/apple_detector/detect/network"
	"orchard/apple_detector/detect/overlapped"
	"orchard/apple_detector/detect/stage"
	"orchard/apple_detector/detect/young"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/scheduler"
	"orchard/apple_detector/settings"
)

// Detector finds fruit in one picture at a time, and gives the same picture the
// same fruit. It keeps buffers between calls, so it is not safe for concurrent use.
type Detector interface {
	// Detect returns the fruit, best score first. The caller owns the result.
	Detect(picture frame.Image, watch stage.Watcher) ([]fruit.Fruit, error)
	Close()
}

// New builds the detector that checked settings describe, loading its models.
func New(s settings.Detect) (Detector, error) {
	scheduler.Spare(s.Threads)
	switch {
	case s.Proposals == settings.ProposalsNetwork:
		return network.New(s)
	case s.Pipeline == settings.PipelineYoung:
		return young.New(s)
	}
	return overlapped.New(s), nil
}
