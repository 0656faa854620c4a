package feed

import (
	"slices"
	"time"

	"orchard/apple_detector/engine"
	"orchard/apple_detector/ros/msgs"
	"orchard/apple_detector/ros/sensor"
)

// Pair is an image and what belongs to it, not yet decoded: a displaced frame costs nothing.
type Pair struct {
	Header msgs.Header

	// DepthSkew is the nearest depth's stamp less the image's, even if that was
	// too far to be used. It is nil if there was no depth.
	DepthSkew *time.Duration

	image, depth *picture
	frame        engine.Frame
}

// Frame decodes the pair. The result is valid until Release, or until the
// decoder's next use. Bad depth is a note, not an error: the circles still go out.
func (p *Pair) Frame(decoder *sensor.Decoder) (engine.Frame, error) {
	decodeImage, decodeDepth := decoder.Image, decoder.Depth
	if p.image.Compressed {
		decodeImage = decoder.CompressedImage
	}
	image, err := decodeImage(p.image.Data)
	frame := p.frame
	frame.Image = image
	if err != nil || p.depth == nil {
		return frame, err
	}
	if p.depth.Compressed {
		decodeDepth = decoder.CompressedDepth
	}
	if depth, err := decodeDepth(p.depth.Data); err != nil {
		frame.Notes = append(slices.Clip(frame.Notes), "depth cannot be read: "+err.Error())
	} else {
		frame.Depth = &depth
	}
	return frame, nil
}

// Release gives the messages back. It is called once.
func (p *Pair) Release() {
	p.image.release()
	if p.depth != nil {
		p.depth.release()
	}
}
