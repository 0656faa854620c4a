package sensor

import (
	"strings"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/ros/msgs"
)

// Content tells what an image topic carries, by one of its messages.
type Content struct {
	FrameID       string
	Encoding      string // Or the format, if it is compressed.
	Colour, Depth bool   // Neither, for an infrared camera.
}

// Describe reads the labels of an Image or a CompressedImage, and not its pixels.
func Describe(message []byte, compressed bool) (Content, error) {
	if !compressed {
		m, err := unmarshal[msgs.Image](message)
		return Content{m.Header.FrameID, m.Encoding, frame.CheckEncoding(m.Encoding) == nil, isDepth(m.Encoding)}, err
	}
	m, err := unmarshal[msgs.CompressedImage](message)
	encoding, codec, described := strings.Cut(m.Format, ";")
	depth := isDepth(encoding) || strings.Contains(codec, "compressedDepth")
	colour := !depth && (!described || frame.CheckEncoding(encoding) == nil)
	return Content{m.Header.FrameID, m.Format, colour, depth && !strings.Contains(codec, "jpeg")}, err
}

func isDepth(encoding string) bool {
	return encoding == "16UC1" || encoding == "32FC1"
}
