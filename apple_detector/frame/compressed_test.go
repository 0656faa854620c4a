package frame_test

import (
	"bytes"
	"image"
	"slices"
	"testing"

	"orchard/apple_detector/frame"
)

func TestCompressedFormatsKeepTheirColours(t *testing.T) {
	picture := chart(64, 48)
	jpeg, png := asJPEG(t, standard(picture)), asPNG(t, standard(picture))
	exchanged := frame.Image{Pix: shoot(picture, "rgb8", 0, false).Data, Width: 64, Height: 48, Stride: 192}
	tables, scan := bytes.Index(jpeg, []byte{0xff, 0xc4}), bytes.Index(jpeg, []byte{0xff, 0xda})
	var d frame.Decoder
	for format, data := range map[string][]byte{
		"rgb8; jpeg compressed bgr8":        jpeg,
		"bgr8; png compressed bgr8":         png,
		"yuv422_yuy2; jpeg compressed bgr8": jpeg,
		"bayer_rggb8; jpeg compressed bgr8": jpeg,
		"jpeg":                              jpeg,
		"":                                  png,
		"jpg":                               png, // The bytes decide.
		"rgb8; jpeg compressed rgb8":        asJPEG(t, standard(exchanged)),
		"bayer_gbrg8; png compressed ":      mosaicPNG(t, picture, "bayer_gbrg8"),
		"bayer_bggr16; png compressed ":     mosaicPNG(t, picture, "bayer_bggr16"),
		"mjpeg":                             slices.Concat(jpeg[:tables], jpeg[scan:]), // Webcams leave out the Huffman tables.
		"jpeg, with EXIF":                   withOrientation(jpeg, 6, true),
	} {
		t.Run(format, func(t *testing.T) {
			got, err := d.Compressed(format, data)
			if err != nil {
				t.Fatal(err)
			}
			wantChart(t, got, 64, 48, upright)
		})
	}
}

func TestCompressedRefusalsNameTheFormat(t *testing.T) {
	grey := image.NewGray(image.Rect(0, 0, 16, 16))
	jpeg := asJPEG(t, standard(chart(64, 48)))
	for _, c := range []struct {
		format string
		data   []byte
		want   string
	}{
		{"yuv422; jpeg compressed mono8", asJPEG(t, grey), "colour detection is impossible"},
		{"bayer_rggb8; jpeg compressed ", asJPEG(t, grey), "colour detection is impossible"},
		{"mono8; png compressed ", asPNG(t, grey), "colour detection is impossible"},
		{"16UC1; compressedDepth png", nil, "depth, not colour"},
		{"h264", []byte{0, 0, 0, 1, 0x67}, "not a JPEG"},
		{"jpeg", nil, "empty"},
		{"jpeg", jpeg[:len(jpeg)-40], "cut short"},
	} {
		_, err := new(frame.Decoder).Compressed(c.format, c.data)
		wantError(t, err, c.format, c.want)
	}
}
