// Package sensor decodes serialized camera messages, for the node and for bags alike.
package sensor

import (
	"fmt"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/ros/cdr"
	"orchard/apple_detector/ros/msgs"
)

// Decoder reuses its buffers: a picture is valid until the next picture, and a
// depth image until the next one. Either may share the message's bytes. The zero
// Decoder is ready; it is not safe for concurrent use.
type Decoder struct {
	colour, grey frame.Decoder
	counts       []byte // What RVL gave.
	metres       []byte
}

// Image decodes a sensor_msgs/Image.
func (d *Decoder) Image(message []byte) (frame.Image, error) {
	m, err := unmarshal[msgs.Image](message)
	if err != nil {
		return frame.Image{}, err
	}
	return d.colour.Raw(raw(m))
}

// CompressedImage decodes a sensor_msgs/CompressedImage.
func (d *Decoder) CompressedImage(message []byte) (frame.Image, error) {
	m, err := unmarshal[msgs.CompressedImage](message)
	if err != nil {
		return frame.Image{}, err
	}
	return d.colour.Compressed(m.Format, m.Data)
}

func unmarshal[M msgs.Message](message []byte) (M, error) {
	var m M
	if err := cdr.Unmarshal(message, &m); err != nil {
		return m, fmt.Errorf("not a whole %s: %w", m.TypeName(), err)
	}
	return m, nil
}

func raw(m msgs.Image) frame.Raw {
	return frame.Raw{
		Encoding: m.Encoding, Width: int(m.Width), Height: int(m.Height),
		Step: int(m.Step), BigEndian: m.IsBigendian != 0, Data: m.Data,
	}
}
