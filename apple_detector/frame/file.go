package frame

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	_ "image/png" // These four tell a file's size before OpenCV takes memory for it.
	"slices"
	"strings"

	"gocv.io/x/gocv"
	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"
)

// decodeFile decodes the bytes of a colour picture file, of the type that they
// say they are. If upright is set, it obeys the EXIF orientation.
func (d *Decoder) decodeFile(data []byte, upright bool) (Image, error) {
	if isJPEG(data) {
		return d.decodeJPEG(data, upright)
	}
	header, err := readHeader(data)
	if err != nil {
		return Image{}, err
	}
	if header.isMono(data) {
		return Image{}, ErrMono
	}
	flags, orientation := gocv.IMReadColor, 1
	if !upright || header.format == "webp" { // Only some versions of OpenCV turn a WebP.
		flags |= gocv.IMReadIgnoreOrientation
	}
	if upright && header.format == "webp" {
		orientation = exifOrientation(webpEXIF(data))
	}
	pixels := header.Width * header.Height
	width, err := imdecode(data, flags, resize(&d.stored, 3*pixels))
	if err != nil {
		return Image{}, unreadable(header.format, err)
	}
	return orient(ImageIn(&d.stored, width, pixels/width), orientation, &d.picture), nil
}

func isJPEG(data []byte) bool {
	return bytes.HasPrefix(data, []byte{0xff, 0xd8})
}

func (d *Decoder) decodeJPEG(data []byte, upright bool) (Image, error) {
	header, err := readJPEG(data, nil)
	if err != nil {
		return Image{}, unreadable("jpeg", err)
	}
	if err := CheckSize(header.width, header.height); err != nil {
		return Image{}, err
	}
	if header.channels == 1 {
		return Image{}, ErrMono
	}
	stored := ImageIn(&d.stored, header.width, header.height)
	if _, err := readJPEG(data, stored.Pix); err != nil {
		return Image{}, unreadable("jpeg", fmt.Errorf("it is damaged or cut short (%w)", err))
	}
	if !upright {
		return stored, nil
	}
	return orient(stored, exifOrientation(header.exif), &d.picture), nil
}

// fileHeader describes a picture file other than a JPEG, of a size within the limits.
type fileHeader struct {
	image.Config
	format string
}

func readHeader(data []byte) (fileHeader, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case len(data) == 0:
		return fileHeader{}, errors.New("it is empty")
	case errors.Is(err, image.ErrFormat):
		return fileHeader{}, errors.New("it is not a JPEG, PNG, TIFF, BMP or WebP picture")
	case err != nil:
		return fileHeader{}, unreadable(format, err)
	case format == "png" && bytes.LastIndex(data, []byte("IEND")) < 0: // libpng would say so on standard error, every frame.
		return fileHeader{}, unreadable(format, errors.New("it is cut short"))
	}
	return fileHeader{config, format}, CheckSize(config.Width, config.Height)
}

func (h fileHeader) isMono(data []byte) bool {
	if palette, ok := h.ColorModel.(color.Palette); ok {
		return !slices.ContainsFunc(palette, func(c color.Color) bool {
			r, g, b, _ := c.RGBA()
			return r != g || g != b
		})
	}
	const colourTypeAt, greyWithAlpha = 25, 4 // The config calls such a PNG colour.
	return h.greyBytes() > 0 || h.format == "png" && data[colourTypeAt] == greyWithAlpha
}

// greyBytes returns the size of a grey pixel, or 0 if pixels are anything else.
func (h fileHeader) greyBytes() int {
	switch h.ColorModel {
	case color.GrayModel:
		return 1
	case color.Gray16Model:
		return 2
	}
	return 0
}

func unreadable(format string, err error) error {
	return fmt.Errorf("cannot decode the %s: %w", strings.ToUpper(format), err)
}
