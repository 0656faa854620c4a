package frame_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"orchard/apple_detector/frame"
)

var encodings = strings.Fields(`rgb8 bgr8 rgba8 bgra8 rgb16 bgr16 rgba16 bgra16
	yuv422 uyvy yuv422_yuy2 yuyv nv12 nv21 nv24
	bayer_rggb8 bayer_bggr8 bayer_gbrg8 bayer_grbg8 bayer_rggb16 bayer_bggr16 bayer_gbrg16 bayer_grbg16`)

func TestEveryEncodingKeepsItsColours(t *testing.T) {
	if got := frame.Encodings(); !slices.Equal(got, slices.Sorted(slices.Values(encodings))) {
		t.Errorf("the encodings are %v", got)
	}
	var d frame.Decoder // One for all: encoding and resolution may change mid-stream.
	for _, encoding := range encodings {
		for i, padding := range []int{0, 0, 5, 16} {
			t.Run(fmt.Sprint(encoding, "/", i), func(t *testing.T) {
				width, height := 64-8*i, 24+8*i
				got, err := d.Raw(shoot(chart(width, height), encoding, padding, i%2 == 1))
				if err != nil {
					t.Fatal(err)
				}
				wantChart(t, got, width, height, upright)
			})
		}
	}
}

func TestNV12WhoseHeightCountsTheChroma(t *testing.T) {
	raw := shoot(chart(64, 40), "nv12", 8, false)
	raw.Height = 60
	got, err := new(frame.Decoder).Raw(raw)
	if err != nil {
		t.Fatal(err)
	}
	wantChart(t, got, 64, 40, upright)
}

func TestSensorsThatFillOnlyTheLowBits(t *testing.T) {
	for _, bits := range []int{10, 12} {
		raw := shoot(chart(32, 32), "bayer_grbg16", 0, false)
		for sample := range slices.Chunk(raw.Data, 2) {
			binary.LittleEndian.PutUint16(sample, binary.LittleEndian.Uint16(sample)>>(16-bits))
		}
		got, err := new(frame.Decoder).Raw(raw)
		if err != nil {
			t.Fatal(err)
		}
		wantChart(t, got, 32, 32, upright)
	}
}

func TestBGR8IsNotCopiedAndBuffersAreReused(t *testing.T) {
	var d frame.Decoder
	for _, encoding := range encodings {
		raw := shoot(chart(64, 40), encoding, 0, false)
		first, _ := d.Raw(raw)
		second, _ := d.Raw(raw)
		if &first.Pix[0] != &second.Pix[0] {
			t.Errorf("%s took a new buffer", encoding)
		}
		if shared := &first.Pix[0] == &raw.Data[0]; shared != (encoding == "bgr8") {
			t.Errorf("%s shares the message's bytes: %v", encoding, shared)
		}
	}
}

func TestAFrameOneByteShortIsRefused(t *testing.T) {
	for _, encoding := range encodings {
		raw := shoot(chart(64, 40), encoding, 0, false)
		raw.Data = raw.Data[:len(raw.Data)-1]
		_, err := new(frame.Decoder).Raw(raw)
		wantError(t, err, encoding, "needs")
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for _, c := range []struct {
		encoding                   string
		width, height, step, bytes int
		want                       string
	}{
		{"mono8", 4, 4, 4, 16, "colour detection is impossible"},
		{"mono16", 4, 4, 8, 32, "colour detection is impossible"},
		{"16UC1", 4, 4, 8, 32, "depth"},
		{"8UC3", 4, 4, 12, 48, "which channel is red"},
		{"yuv411", 4, 4, 6, 24, `"yuv411" is not supported; these are: bayer_bggr16`},
		{"rgb8", 0, 4, 0, 0, "empty"},
		{"rgb8", 4, 4, 4, 48, "step"},
		{"rgb8", 20000, 20000, 60000, 1, "limit"},
		{"rgb8", 1<<32 - 1, 1<<32 - 1, 1, 1, "limit"},
		{"yuyv", 3, 2, 6, 12, "even width"},
		{"nv12", 64, 40, 64, 64 * 40, "needs 3840 bytes"},
		{"nv12", 1920, 1080, 1920, 1920 * 1088 * 3 / 2, "where its chroma starts"},
	} {
		_, err := new(frame.Decoder).Raw(frame.Raw{
			Encoding: c.encoding, Width: c.width, Height: c.height, Step: c.step, Data: make([]byte, c.bytes),
		})
		wantError(t, err, c.want)
	}
}

func FuzzRaw(f *testing.F) {
	for i, encoding := range encodings {
		raw := shoot(chart(4, 4), encoding, i%3, false)
		f.Add(uint8(i), uint32(4), uint32(4), uint32(raw.Step), false, raw.Data)
	}
	var d frame.Decoder
	f.Fuzz(func(t *testing.T, encoding uint8, width, height, step uint32, bigEndian bool, data []byte) {
		got, err := d.Raw(frame.Raw{
			Encoding: encodings[int(encoding)%len(encodings)], Width: int(width), Height: int(height),
			Step: int(step), BigEndian: bigEndian, Data: slices.Clip(data),
		})
		if err == nil {
			wantWhole(t, got)
		}
	})
}

func wantWhole(t *testing.T, got frame.Image) {
	t.Helper()
	if frame.CheckSize(got.Width, got.Height) != nil || got.Stride != 3*got.Width || len(got.Pix) != got.Stride*got.Height {
		t.Fatalf("got %d x %d with a stride of %d in %d bytes", got.Width, got.Height, got.Stride, len(got.Pix))
	}
}

func BenchmarkRaw(b *testing.B) {
	for _, encoding := range []string{"bgr8", "rgb8", "yuyv", "nv12", "nv24", "bayer_rggb8", "bayer_rggb16", "rgb16"} {
		b.Run(encoding, func(b *testing.B) {
			var d frame.Decoder
			raw := shoot(chart(640, 480), encoding, 0, false)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := d.Raw(raw); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
