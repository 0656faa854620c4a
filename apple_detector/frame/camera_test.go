package frame_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"strings"
	"testing"

	"orchard/apple_detector/frame"
)

// This file is the camera: it encodes pictures from the layouts' definitions,
// with none of the code that decodes them.

// shoot encodes a picture, with so many bytes of padding after each row.
func shoot(picture frame.Image, encoding string, padding int, bigEndian bool) frame.Raw {
	raw := frame.Raw{Encoding: encoding, Width: picture.Width, Height: picture.Height, BigEndian: bigEndian}
	channel := func(letter byte, x, y int) byte {
		b, g, r := float64(picture.Row(y)[3*x]), float64(picture.Row(y)[3*x+1]), float64(picture.Row(y)[3*x+2])
		levels := [...]float64{r, g, b, 255,
			16 + (65.481*r+128.553*g+24.966*b)/255, 128 + (-37.797*r-74.203*g+112*b)/255, 128 + (112*r-93.786*g-18.214*b)/255}
		return byte(levels[strings.IndexByte("rgbayuv", letter)] + 0.5)
	}
	mean := func(letter byte, x, y, width, height int) byte {
		sum := width * height / 2
		for i := range width * height {
			sum += int(channel(letter, x+i%width, y+i/width))
		}
		return byte(sum / (width * height))
	}
	plane := func(rows, samples, padding int, sample func(i, y int) byte) {
		for y := range rows {
			for i := range samples {
				switch value := sample(i, y); {
				case !strings.HasSuffix(encoding, "16"):
					raw.Data = append(raw.Data, value)
				case bigEndian: // The low byte differs from the high one, so that the wrong order shows.
					raw.Data = binary.BigEndian.AppendUint16(raw.Data, uint16(value)<<8|0x55)
				default:
					raw.Data = binary.LittleEndian.AppendUint16(raw.Data, uint16(value)<<8|0x55)
				}
			}
			raw.Data = append(raw.Data, bytes.Repeat([]byte{0xee}, padding)...)
			if raw.Step == 0 {
				raw.Step = len(raw.Data)
			}
		}
	}
	w, h := picture.Width, picture.Height
	order := strings.TrimRight(encoding, "168")
	if short, ok := map[string]string{"yuv422": "uyvy", "yuv422_yuy2": "yuyv"}[encoding]; ok {
		order = short
	}
	switch {
	case encoding == "nv24":
		plane(h, w, padding, func(x, y int) byte { return channel('y', x, y) })
		plane(h, 2*w, 2*padding, func(i, y int) byte { return channel("uv"[i%2], i/2, y) })
	case encoding == "nv12" || encoding == "nv21":
		order = map[string]string{"nv12": "uv", "nv21": "vu"}[encoding]
		plane(h, w, padding, func(x, y int) byte { return channel('y', x, y) })
		plane(h/2, w, padding, func(i, y int) byte { return mean(order[i%2], i/2*2, 2*y, 2, 2) })
	case strings.Contains(order, "u"):
		plane(h, 2*w, padding, func(i, y int) byte {
			if order[i%4] == 'y' {
				return channel('y', i/2, y)
			}
			return mean(order[i%4], i/4*2, y, 2, 1)
		})
	case strings.HasPrefix(order, "bayer_"):
		plane(h, w, padding, func(x, y int) byte { return channel(order[len("bayer_")+y%2*2+x%2], x, y) })
	default:
		plane(h, len(order)*w, padding, func(i, y int) byte { return channel(order[i%len(order)], i/len(order), y) })
	}
	return raw
}

func standard(picture frame.Image) *image.NRGBA {
	m := image.NewNRGBA(image.Rect(0, 0, picture.Width, picture.Height))
	for y := range picture.Height {
		for x := range picture.Width {
			p := picture.Row(y)[3*x:]
			m.SetNRGBA(x, y, color.NRGBA{p[2], p[1], p[0], 255})
		}
	}
	return m
}

func asJPEG(t testing.TB, m image.Image) []byte {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, m, &jpeg.Options{Quality: 95}); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func asPNG(t testing.TB, m image.Image) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, m); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// mosaicPNG is what image_transport makes of a Bayer frame.
func mosaicPNG(t testing.TB, picture frame.Image, encoding string) []byte {
	raw, bounds := shoot(picture, encoding, 0, true), image.Rect(0, 0, picture.Width, picture.Height)
	if strings.HasSuffix(encoding, "16") {
		return asPNG(t, &image.Gray16{Pix: raw.Data, Stride: raw.Step, Rect: bounds})
	}
	return asPNG(t, &image.Gray{Pix: raw.Data, Stride: raw.Step, Rect: bounds})
}

// The chart's quarters are, in reading order, red, blue, green and grey.
var quarters = [4][3]byte{{30, 40, 200}, {210, 60, 20}, {50, 160, 70}, {120, 120, 120}}

func chart(width, height int) frame.Image {
	picture := frame.NewImage(width, height)
	for y := range height {
		for x := range width {
			copy(picture.Row(y)[3*x:], quarters[2*y/height*2+2*x/width][:])
		}
	}
	return picture
}

// wantChart checks a picture's size, and that its quarters show those of the chart.
func wantChart(t *testing.T, got frame.Image, width, height int, shown [4]int) {
	t.Helper()
	if got.Width != width || got.Height != height {
		t.Fatalf("got %d x %d, want %d x %d", got.Width, got.Height, width, height)
	}
	for i, quarter := range shown {
		pixel := got.Row(height/4 + i/2*height/2)[3*(width/4+i%2*width/2):][:3]
		for c, want := range quarters[quarter] {
			if d := int(pixel[c]) - int(want); d < -3 || d > 3 {
				t.Fatalf("quarter %d is %v, want %v", i, pixel, quarters[quarter])
			}
		}
	}
}

var upright = [4]int{0, 1, 2, 3}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got error %v, want one with %q", err, word)
		}
	}
}
