package frame

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gocv.io/x/gocv"
)

// Raw is an uncompressed frame, as sensor_msgs/Image describes one.
type Raw struct {
	Encoding      string
	Width, Height int
	Step          int // Bytes from one row to the next.
	BigEndian     bool
	Data          []byte
}

// CheckRows says why the frame does not hold Height rows of pixels of a size, if it does not.
func (r Raw) CheckRows(pixelBytes int) error {
	if err := CheckSize(r.Width, r.Height); err != nil {
		return err
	}
	if r.Step < r.Width*pixelBytes {
		return fmt.Errorf("a step of %d bytes is too short for %d pixels of %s", r.Step, r.Width, r.Encoding)
	}
	return r.checkLength(r.Step*(r.Height-1) + r.Width*pixelBytes)
}

func (r Raw) checkLength(needed int) error {
	if len(r.Data) < needed {
		return fmt.Errorf("%d x %d %s with a step of %d needs %d bytes, but has %d",
			r.Width, r.Height, r.Encoding, r.Step, needed, len(r.Data))
	}
	return nil
}

// layout says how an encoding's pixels lie, and how they become BGR.
type layout struct {
	channels int
	wide     bool // 16 bits a sample.
	code     gocv.ColorConversionCode
	decode   func(*Decoder, Raw, layout) (Image, error)
}

var layouts = func() map[string]layout {
	packed, yuv422, yuv420 := (*Decoder).packed, (*Decoder).yuv422, (*Decoder).yuv420
	all := map[string]layout{
		"uyvy": {channels: 2, code: gocv.ColorYUVToBGRUYVY, decode: yuv422},
		"yuyv": {channels: 2, code: gocv.ColorYUVToBGRYUY2, decode: yuv422},
		"nv12": {channels: 1, code: gocv.ColorYUVToBGRNV12, decode: yuv420},
		"nv21": {channels: 1, code: gocv.ColorYUVToBGRNV21, decode: yuv420},
		"nv24": {channels: 1, decode: (*Decoder).nv24},
	}
	all["yuv422"], all["yuv422_yuy2"] = all["uyvy"], all["yuyv"]
	for name, l := range map[string]layout{
		"bgr":  {channels: 3, decode: (*Decoder).bgr},
		"rgb":  {channels: 3, code: gocv.ColorBGRToRGB, decode: packed},
		"bgra": {channels: 4, code: gocv.ColorBGRAToBGR, decode: packed},
		"rgba": {channels: 4, code: gocv.ColorRGBAToBGR, decode: packed},
		// ROS names a mosaic by its first 2 x 2 block, and OpenCV by the one at (1, 1).
		"bayer_rggb": {channels: 1, code: gocv.ColorBayerBGToBGR, decode: packed},
		"bayer_bggr": {channels: 1, code: gocv.ColorBayerRGToBGR, decode: packed},
		"bayer_gbrg": {channels: 1, code: gocv.ColorBayerGRToBGR, decode: packed},
		"bayer_grbg": {channels: 1, code: gocv.ColorBayerGBToBGR, decode: packed},
	} {
		all[name+"8"] = l
		l.wide = true
		all[name+"16"] = l
	}
	return all
}()

// Encodings returns the names that Decoder.Raw accepts, sorted.
func Encodings() []string {
	return slices.Sorted(maps.Keys(layouts))
}

// CheckEncoding says why an encoding cannot give a colour picture, if it cannot.
func CheckEncoding(encoding string) error {
	if _, known := layouts[encoding]; known {
		return nil
	}
	switch encoding {
	case "mono8", "mono16", "8UC1":
		return fmt.Errorf("encoding %q: %w", encoding, ErrMono)
	case "16UC1", "32FC1":
		return fmt.Errorf("encoding %q is depth, not colour", encoding)
	case "8UC3", "8UC4", "16UC3", "16UC4":
		return fmt.Errorf("encoding %q does not say which channel is red; publish it as bgr8, rgb8 or the like", encoding)
	}
	return fmt.Errorf("encoding %.40q is not supported; these are: %s", encoding, strings.Join(Encodings(), ", "))
}

// Raw converts a camera's frame. Unpadded bgr8 is not copied.
func (d *Decoder) Raw(r Raw) (Image, error) {
	if err := CheckEncoding(r.Encoding); err != nil {
		return Image{}, err
	}
	l := layouts[r.Encoding]
	pixelBytes := l.channels
	if l.wide {
		pixelBytes *= 2
	}
	if err := r.CheckRows(pixelBytes); err != nil {
		return Image{}, err
	}
	if l.wide {
		r = d.narrowed(r, l.channels)
	}
	return l.decode(d, r, l)
}

func (d *Decoder) bgr(r Raw, _ layout) (Image, error) {
	picture := Image{r.Data, r.Width, r.Height, r.Step}
	if r.Step != 3*r.Width { // Packing it here saves each stage from doing so.
		return picture.CopyInto(&d.picture), nil
	}
	picture.Pix = r.Data[:r.Step*r.Height]
	return picture, nil
}

func (d *Decoder) packed(r Raw, l layout) (Image, error) {
	picture := ImageIn(&d.picture, r.Width, r.Height)
	return picture, cvtColor(r.Data, r.Height, l.channels, r.Step, l.code, picture)
}

// narrowed cuts 16-bit samples to 8. Many sensors fill only the low 10 or 12
// bits, whose top byte would be nearly black.
func (d *Decoder) narrowed(r Raw, channels int) Raw {
	samples := r.Width * channels
	high, low := 1, 0
	if r.BigEndian {
		high, low = 0, 1
	}
	const twelveBits, tenBits = 1 << 4, 1 << 2 // Bounds on the high byte.
	var used byte
	for y := 0; y < r.Height && used < twelveBits; y++ {
		row := r.Data[y*r.Step:][:2*samples]
		for i := range samples {
			if alpha := channels == 4 && i%4 == 3; !alpha {
				used |= row[2*i+high]
			}
		}
	}
	shift := 8
	if used < tenBits {
		shift = 2
	} else if used < twelveBits {
		shift = 4
	}
	narrow := resize(&d.interim, samples*r.Height)
	for y := range r.Height {
		from, to := r.Data[y*r.Step:][:2*samples], narrow[y*samples:][:samples]
		for i := range to {
			to[i] = byte((uint16(from[2*i+high])<<8 | uint16(from[2*i+low])) >> shift)
		}
	}
	r.Data, r.Step = narrow, samples
	return r
}
