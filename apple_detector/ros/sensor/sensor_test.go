package sensor

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/ros/cdr"
	"orchard/apple_detector/ros/msgs"
)

const width, height = 12, 5

var header = msgs.Header{Stamp: msgs.Time{Sec: 7, Nanosec: 8}, FrameID: "optical"}

// millimetres returns seeded depths from 0.2 to 5 m, with runs of holes.
func millimetres(seed uint64) []uint16 {
	random := rand.New(rand.NewPCG(seed, 0))
	z := make([]uint16, width*height)
	for i := 0; i < len(z); i++ {
		if random.IntN(5) == 0 {
			i += random.IntN(12)
		} else {
			z[i] = uint16(200 + random.IntN(4800))
		}
	}
	return z
}

func packed(order binary.ByteOrder, values any) []byte {
	data, _ := binary.Append(nil, order, values)
	return data
}

func asPNG(m image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, m)
	return file.Bytes()
}

func countsPNG(counts []uint16) []byte {
	return asPNG(&image.Gray16{Pix: packed(binary.BigEndian, counts), Stride: 2 * width, Rect: image.Rect(0, 0, width, height)})
}

func countsRVL(counts []uint16) []byte {
	var nibbles []uint32
	put := func(n int) {
		for ; n > 7; n >>= 3 {
			nibbles = append(nibbles, uint32(8|n&7))
		}
		nibbles = append(nibbles, uint32(n))
	}
	run := func(zero bool) []uint16 {
		n := slices.IndexFunc(counts, func(c uint16) bool { return (c == 0) != zero })
		if n < 0 {
			n = len(counts)
		}
		put(n)
		taken := counts[:n]
		counts = counts[n:]
		return taken
	}
	for previous := 0; len(counts) > 0; {
		run(true)
		for _, c := range run(false) {
			put(max(2*(int(c)-previous), -2*(int(c)-previous)-1))
			previous = int(c)
		}
	}
	words := []uint32{width, height}
	for group := range slices.Chunk(nibbles, 8) {
		var word uint32
		for i, nibble := range group {
			word |= nibble << (28 - 4*i)
		}
		words = append(words, word)
	}
	return packed(binary.LittleEndian, words)
}

func rawMessage(encoding string, bigEndian uint8, data []byte) []byte {
	return cdr.Marshal(msgs.Image{
		Header: header, Width: width, Height: height, Encoding: encoding,
		IsBigendian: bigEndian, Step: uint32(len(data) / height), Data: data,
	})
}

func compressedMessage(format string, parts ...[]byte) []byte {
	return cdr.Marshal(msgs.CompressedImage{Header: header, Format: format, Data: slices.Concat(parts...)})
}

// depthMessages returns the same depth in every form; the names of raw ones begin with "raw".
func depthMessages(mm []uint16) map[string][]byte {
	const a, b = 100 * 101, 1 - 100*101/10 // The transport's defaults.
	metres, inverse := make([]float32, len(mm)), make([]uint16, len(mm))
	for i, z := range mm {
		if metres[i] = float32(math.NaN()); z != 0 {
			metres[i] = float32(z) / 1000
			inverse[i] = uint16(a/metres[i] + b)
		}
	}
	unset, coefficients := bytes.Repeat([]byte{0xff}, 12), packed(binary.LittleEndian, []float32{0, a, b})
	return map[string][]byte{
		"raw 16UC1":            rawMessage("16UC1", 0, packed(binary.LittleEndian, mm)),
		"raw 16UC1 big-endian": rawMessage("16UC1", 1, packed(binary.BigEndian, mm)),
		"raw 32FC1":            rawMessage("32FC1", 0, packed(binary.LittleEndian, metres)),
		"raw 32FC1 big-endian": rawMessage("32FC1", 1, packed(binary.BigEndian, metres)),
		"Humble's PNG":         compressedMessage("16UC1; compressedDepth", unset, countsPNG(mm)),
		"PNG":                  compressedMessage("16UC1; compressedDepth png", unset, countsPNG(mm)),
		"plain PNG":            compressedMessage("16UC1; png compressed ", countsPNG(mm)),
		"RVL":                  compressedMessage("16UC1; compressedDepth rvl", unset, countsRVL(mm)),
		"inverse PNG":          compressedMessage("32FC1; compressedDepth png", coefficients, countsPNG(inverse)),
		"inverse RVL":          compressedMessage("32FC1; compressedDepth rvl", coefficients, countsRVL(inverse)),
	}
}

func (d *Decoder) anyDepth(name string, message []byte) (camera.Depth, error) {
	if strings.HasPrefix(name, "raw") {
		return d.Depth(message)
	}
	return d.CompressedDepth(message)
}

func TestEveryFormOfDepthAgrees(t *testing.T) {
	var d Decoder
	for seed := range uint64(30) {
		mm := millimetres(seed)
		for name, message := range depthMessages(mm) {
			depth, err := d.anyDepth(name, message)
			if err != nil {
				t.Fatalf("%s, seed %d: %v", name, seed, err)
			}
			for i, count := range mm {
				want, tolerance := float64(count)/1000, 1e-6
				if strings.HasPrefix(name, "inverse") {
					tolerance += want * want / 10000 // One count.
				}
				if z := depth.At(i%width, i/width); !(math.Abs(z-want) <= tolerance) {
					t.Fatalf("%s, seed %d: pixel %d is at %g m, want %g", name, seed, i, z, want)
				}
			}
		}
	}
}

func TestRVLWorkedByHand(t *testing.T) {
	// Nibbles: 1 zero, 2 others, +5 (10 = A 1), -1 (1); 1 zero, 0 others.
	got, err := new(Decoder).rvl(packed(binary.LittleEndian, []uint32{4, 1, 0x12a11100}))
	if want := packed(binary.LittleEndian, []uint16{0, 5, 4, 0}); err != nil || !bytes.Equal(got.Data, want) {
		t.Errorf("got %v, %v; want %v", got.Data, err, want)
	}
}

func TestADamagedRVLSizeTakesNoMemory(t *testing.T) {
	var d Decoder
	if _, err := d.rvl(packed(binary.LittleEndian, []uint32{3307, 25600, 0x12a11100})); err == nil || cap(d.counts) > 0 {
		t.Errorf("got %v, having taken %d bytes", err, cap(d.counts))
	}
}

func TestBadDepthIsRefusedByName(t *testing.T) {
	mm, blank := millimetres(1), make([]byte, 12)
	grey := image.NewGray(image.Rect(0, 0, width, height))
	var lossy bytes.Buffer
	_ = jpeg.Encode(&lossy, grey, nil)
	for _, c := range []struct {
		name    string
		message []byte
		want    string
	}{
		{"raw", rawMessage("mono8", 0, grey.Pix), `"mono8" is not supported`},
		{"raw", rawMessage("32FC1", 0, packed(binary.LittleEndian, mm)), "too short"},
		{"raw", rawMessage("16UC1", 0, packed(binary.LittleEndian, mm))[:90], "not a whole sensor_msgs/msg/Image"},
		{"", compressedMessage("16UC1; jpeg compressed mono8", lossy.Bytes()), "JPEG cannot hold depth"},
		{"", compressedMessage("16UC1; compressedDepth", blank, asPNG(grey)), "8 bits"},
		{"", compressedMessage("16UC1; compressedDepth", blank, countsPNG(mm)[:80]), "cut short"},
		{"", compressedMessage("16UC1; compressedDepth", blank[:5]), "cut short"},
		{"", compressedMessage("16UC1; compressedDepth rvl", blank, countsRVL(mm)[:40]), "cut short"},
		{"", compressedMessage("16UC1; compressedDepth rvl", blank, bytes.Repeat([]byte{0x7f}, 12)), "limit"},
		{"", compressedMessage("32FC1; compressedDepth", blank, countsPNG(mm)), "header is damaged"},
		{"", compressedMessage("32FC1; compressedDepth", countsPNG(mm)), "what its counts mean"},
	} {
		if _, err := new(Decoder).anyDepth(c.name, c.message); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

func TestAPictureOutlivesTheDepthDecodedAfterIt(t *testing.T) {
	var d Decoder
	red := image.NewNRGBA(image.Rect(0, 0, width, height))
	red.Pix = bytes.Repeat([]byte{200, 10, 20, 255}, width*height)
	picture, err := d.CompressedImage(compressedMessage("png", asPNG(red)))
	if err != nil {
		t.Fatal(err)
	}
	for name, message := range depthMessages(millimetres(1)) {
		_, err := d.anyDepth(name, message)
		if err != nil || !bytes.Equal(picture.Pix, bytes.Repeat([]byte{20, 10, 200}, width*height)) {
			t.Errorf("%s changed the picture (%v)", name, err)
		}
	}
}

func FuzzMessages(f *testing.F) {
	for _, message := range depthMessages(millimetres(1)) {
		f.Add(message)
	}
	f.Add(rawMessage("rgb8", 0, make([]byte, 3*width*height)))
	var d Decoder
	f.Fuzz(func(t *testing.T, message []byte) {
		for _, name := range []string{"raw", "compressed"} {
			if depth, err := d.anyDepth(name, message); err == nil {
				if z := depth.At(depth.Width-1, depth.Height-1); !(z >= 0) {
					t.Fatalf("the last pixel is at %g m", z)
				}
			}
		}
		if picture, err := d.Image(message); err == nil && len(picture.Pix) != 3*picture.Width*picture.Height {
			t.Fatalf("%d x %d pixels in %d bytes", picture.Width, picture.Height, len(picture.Pix))
		}
	})
}
