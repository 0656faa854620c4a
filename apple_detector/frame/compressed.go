package frame

import (
	"errors"
	"fmt"
	"strings"

	"gocv.io/x/gocv"
)

// Compressed decodes a sensor_msgs/CompressedImage. Its format is
// "ENCODING; CODEC compressed STORED" or, from some drivers, just "CODEC".
// EXIF orientation is ignored, since the calibration is of the sensor's rows.
func (d *Decoder) Compressed(format string, data []byte) (Image, error) {
	picture, err := d.compressed(format, data)
	if err != nil {
		return Image{}, fmt.Errorf("format %.60q: %w", format, err)
	}
	return picture, nil
}

func (d *Decoder) compressed(format string, data []byte) (Image, error) {
	encoding, stored, described := strings.Cut(format, ";")
	if strings.Contains(stored, "compressedDepth") {
		return Image{}, errors.New("it is depth, not colour")
	}
	if described && strings.HasPrefix(encoding, "bayer_") && !isJPEG(data) {
		// Lossless codecs keep the mosaic itself.
		if header, err := readHeader(data); err == nil && header.greyBytes() > 0 {
			mosaic, err := d.Grey(data)
			if err != nil {
				return Image{}, err
			}
			mosaic.Encoding = strings.TrimRight(encoding, "168") + strings.TrimPrefix(mosaic.Encoding, "mono")
			return d.Raw(mosaic)
		}
	}
	picture, err := d.decodeFile(data, false)
	if err != nil {
		return Image{}, err
	}
	// The stock subscriber's rule: a colour image not stored as BGR has red and blue exchanged.
	isColour := strings.HasPrefix(encoding, "rgb") || strings.HasPrefix(encoding, "bgr")
	if described && isColour && !strings.Contains(stored, "compressed bgr") {
		swapped := ImageIn(&d.interim, picture.Width, picture.Height)
		return swapped, cvtColor(picture.Pix, picture.Height, 3, picture.Stride, gocv.ColorBGRToRGB, swapped)
	}
	return picture, nil
}

// Grey decodes a lossless one-channel picture file, such as a mosaic or a depth
// map, into mono8 or mono16.
func (d *Decoder) Grey(data []byte) (Raw, error) {
	header, err := readHeader(data)
	if err != nil {
		return Raw{}, err
	}
	size := header.greyBytes()
	if size == 0 {
		return Raw{}, fmt.Errorf("the %s has more than one channel", strings.ToUpper(header.format))
	}
	grey := Raw{
		Encoding: [...]string{1: "mono8", 2: "mono16"}[size],
		Width:    header.Width, Height: header.Height, Step: size * header.Width,
		Data: resize(&d.stored, size*header.Width*header.Height), // Little-endian, as every ROS platform is.
	}
	if _, err := imdecode(data, gocv.IMReadUnchanged, grey.Data); err != nil {
		return Raw{}, unreadable(header.format, err)
	}
	return grey, nil
}
