package sensor

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/ros/msgs"
)

// Depth decodes a sensor_msgs/Image of millimetres or metres, without copying it.
func (d *Decoder) Depth(message []byte) (camera.Depth, error) {
	m, err := unmarshal[msgs.Image](message)
	if err != nil {
		return camera.Depth{}, err
	}
	return depthOf(raw(m))
}

func depthOf(r frame.Raw) (camera.Depth, error) {
	depth := camera.Depth{Data: r.Data, Width: r.Width, Height: r.Height, Stride: r.Step, BigEndian: r.BigEndian}
	switch r.Encoding {
	case "16UC1", "mono16":
		depth.Unit = 0.001
		return depth, r.CheckRows(2)
	case "32FC1":
		depth.Unit, depth.Float = 1, true
		return depth, r.CheckRows(4)
	}
	return camera.Depth{}, fmt.Errorf("depth encoding %.40q is not supported; 16UC1 (millimetres) and 32FC1 (metres) are", r.Encoding)
}

// CompressedDepth decodes a sensor_msgs/CompressedImage of the compressedDepth
// transport, or one that is a plain 16-bit PNG of millimetres.
func (d *Decoder) CompressedDepth(message []byte) (camera.Depth, error) {
	m, err := unmarshal[msgs.CompressedImage](message)
	if err != nil {
		return camera.Depth{}, err
	}
	r, err := d.decompressDepth(m.Format, m.Data)
	if err != nil {
		return camera.Depth{}, fmt.Errorf("depth format %.60q: %w", m.Format, err)
	}
	return depthOf(r)
}

func (d *Decoder) decompressDepth(format string, data []byte) (frame.Raw, error) {
	const headerBytes = 12 // The transport's own: a version, and A and B of inverse depth.
	encoding, codec, _ := strings.Cut(format, ";")
	var header []byte
	switch {
	case strings.Contains(format, "jpeg") || strings.Contains(format, "jpg"):
		return frame.Raw{}, errors.New("JPEG cannot hold depth; use the raw or the compressedDepth topic")
	case bytes.HasPrefix(data, []byte("\x89PNG")):
	case len(data) < headerBytes:
		return frame.Raw{}, errors.New("it is cut short")
	default:
		header, data = data[:headerBytes], data[headerBytes:]
	}
	decode := d.grey.Grey
	if strings.Contains(codec, "rvl") {
		decode = d.rvl
	}
	counts, err := decode(data)
	switch {
	case err != nil:
		return frame.Raw{}, err
	case counts.Encoding != "mono16":
		return frame.Raw{}, errors.New("8 bits cannot hold depth")
	case encoding == "32FC1" && header != nil:
		return d.invert(counts, header)
	case encoding == "16UC1" || encoding == "mono16" || header == nil && encoding == "png":
		return counts, nil
	}
	return frame.Raw{}, errors.New("it does not say what its counts mean")
}

// invert turns counts q of inverse depth into metres, A/(q-B).
func (d *Decoder) invert(counts frame.Raw, header []byte) (frame.Raw, error) {
	order := binary.LittleEndian
	a, b := math.Float32frombits(order.Uint32(header[4:])), math.Float32frombits(order.Uint32(header[8:]))
	if sound := a > 0 && a < math.MaxFloat32 && b < 1 && b > -math.MaxFloat32; !sound {
		return frame.Raw{}, fmt.Errorf("its header is damaged (A = %g, B = %g)", a, b)
	}
	size := 2 * len(counts.Data)
	d.metres = slices.Grow(d.metres[:0], size)[:size]
	for i := range counts.Width * counts.Height {
		var z float32 // 0 is no depth.
		if q := order.Uint16(counts.Data[2*i:]); q != 0 {
			z = a / (float32(q) - b)
		}
		order.PutUint32(d.metres[4*i:], math.Float32bits(z))
	}
	return frame.Raw{Encoding: "32FC1", Width: counts.Width, Height: counts.Height, Step: 4 * counts.Width, Data: d.metres}, nil
}
