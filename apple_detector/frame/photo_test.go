package frame_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/draw"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"orchard/apple_detector/frame"
)

func withOrientation(jpeg []byte, orientation uint16, bigEndian bool) []byte {
	exif, order := []byte("Exif\x00\x00II"), binary.AppendByteOrder(binary.LittleEndian)
	if bigEndian {
		exif, order = []byte("Exif\x00\x00MM"), binary.BigEndian
	}
	exif = order.AppendUint16(order.AppendUint32(order.AppendUint16(exif, 42), 8), 2)
	for _, tag := range [][2]uint16{{0x100, 64}, {0x112, orientation}} {
		exif = order.AppendUint32(order.AppendUint16(order.AppendUint16(exif, tag[0]), 3), 1)
		exif = order.AppendUint16(order.AppendUint16(exif, tag[1]), 0)
	}
	xmp := []byte("\xff\xe1\x00\x0chttp://ns.") // It has the same marker, and may come first.
	return slices.Concat(jpeg[:2], xmp, []byte{0xff, 0xe1, 0, byte(len(exif) + 2)}, exif, jpeg[2:])
}

func saved(t *testing.T, name string, content []byte) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEXIFOrientation(t *testing.T) {
	jpeg := asJPEG(t, standard(chart(96, 64)))
	for orientation, shown := range [...][4]int{
		0: upright, 1: upright, 2: {1, 0, 3, 2}, 3: {3, 2, 1, 0}, 4: {2, 3, 0, 1},
		5: {0, 2, 1, 3}, 6: {2, 0, 3, 1}, 7: {3, 1, 2, 0}, 8: {1, 3, 0, 2},
	} {
		t.Run(fmt.Sprint(orientation), func(t *testing.T) {
			got, err := frame.ReadPhoto(saved(t, "a.jpg", withOrientation(jpeg, uint16(orientation), orientation%2 == 0)))
			if err != nil {
				t.Fatal(err)
			}
			if orientation >= 5 {
				wantChart(t, got, 64, 96, shown)
			} else {
				wantChart(t, got, 96, 64, shown)
			}
		})
	}
}

func photos(t testing.TB, width, height int) map[string][]byte {
	m := standard(chart(width, height))
	deep, veiled := image.NewNRGBA64(m.Rect), standard(chart(width, height))
	draw.Draw(deep, m.Rect, m, image.Point{}, draw.Src)
	for i := 3; i < len(veiled.Pix); i += 4 {
		veiled.Pix[i] = 200
	}
	var asBMP, asTIFF bytes.Buffer
	if err := bmp.Encode(&asBMP, m); err != nil {
		t.Fatal(err)
	}
	if err := tiff.Encode(&asTIFF, m, nil); err != nil {
		t.Fatal(err)
	}
	return map[string][]byte{
		"Äpfel 1 (りんご).JPG": asJPEG(t, m),
		"motion photo.jpg":  append(asJPEG(t, m), "a film follows"...),
		"really a png.jpg":  asPNG(t, m),
		"16 bits.png":       asPNG(t, deep),
		"alpha.png":         asPNG(t, veiled),
		"a.bmp":             asBMP.Bytes(),
		"a.tif":             asTIFF.Bytes(),
	}
}

func TestPhotosAsPeopleSaveThem(t *testing.T) {
	var d frame.Decoder
	for name, content := range photos(t, 96, 64) {
		t.Run(name, func(t *testing.T) {
			got, err := d.Photo(saved(t, name, content))
			if err != nil {
				t.Fatal(err)
			}
			wantChart(t, got, 96, 64, upright)
			_, err = d.Photo(saved(t, name, content[:len(content)*9/10]))
			wantError(t, err, name, "cannot decode")
		})
	}
}

// The files in testdata are the chart, saved by Pillow in forms that Go cannot write.
func TestPhotosFromAnotherWriter(t *testing.T) {
	paths, err := frame.ListPhotos("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			switch got, err := frame.ReadPhoto(path); {
			case strings.Contains(path, "grey"):
				wantError(t, err, "colour detection is impossible")
			case err != nil:
				t.Error(err)
			default:
				wantChart(t, got, 48, 32, upright)
			}
		})
	}
}

func TestBadPhotosAreNamedWithTheCause(t *testing.T) {
	jpeg, png := asJPEG(t, standard(chart(96, 64))), asPNG(t, standard(chart(96, 64)))
	hugeJPEG, hugePNG := slices.Clone(jpeg), slices.Clone(png)
	copy(hugeJPEG[bytes.Index(jpeg, []byte{0xff, 0xc0})+5:], []byte{0x70, 0, 0x70, 0})
	copy(hugePNG[16:], []byte{0, 0, 0x70, 0, 0, 0, 0x70, 0})
	binary.BigEndian.PutUint32(hugePNG[29:], crc32.ChecksumIEEE(hugePNG[12:29]))
	for _, c := range []struct {
		content []byte
		want    string
	}{
		{nil, "empty"},
		{[]byte("<html>Not found</html>"), "not a JPEG"},
		{slices.Concat(jpeg[:len(jpeg)-60], []byte{0xff, 0xd9}), "cut short"}, // Its end marker hides the loss.
		{hugeJPEG, "28672 x 28672 pixels is past the limit"},
		{hugePNG, "28672 x 28672 pixels is past the limit"},
		{asPNG(t, image.NewGray(image.Rect(0, 0, 8, 8))), "colour detection is impossible"},
	} {
		_, err := frame.ReadPhoto(saved(t, "bad.jpg", c.content))
		wantError(t, err, "bad.jpg", c.want)
	}
}

func TestListPhotosLeavesOutStrayFiles(t *testing.T) {
	folder := t.TempDir()
	_, err := frame.ListPhotos(folder)
	wantError(t, err, folder, "no photos")
	for _, name := range []string{"b.PNG", "a.jpeg", "c.HEIC", "._a.jpeg", "Thumbs.db", "notes.txt", "old.jpg/d.jpg"} {
		path := filepath.Join(folder, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, nil, 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	got, err := frame.ListPhotos(folder)
	if want := []string{folder + "/a.jpeg", folder + "/b.PNG", folder + "/c.HEIC"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestWritePhoto(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.png")
	if err := frame.WritePhoto(path, chart(40, 24)); err != nil {
		t.Fatal(err)
	}
	if got, err := frame.ReadPhoto(path); err != nil || !bytes.Equal(got.Pix, chart(40, 24).Pix) {
		t.Errorf("the picture came back changed (%v)", err)
	}
	wantError(t, frame.WritePhoto(path+".txt", chart(40, 24)), ".jpg or .png")
}

func FuzzFile(f *testing.F) {
	for _, content := range photos(f, 4, 2) {
		f.Add("png", content)
	}
	paths, _ := frame.ListPhotos("testdata")
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		f.Add("", content)
	}
	f.Add("rgb8; jpeg compressed rgb8", withOrientation(asJPEG(f, standard(chart(16, 8))), 6, false))
	f.Add("bayer_rggb16; png compressed", mosaicPNG(f, chart(4, 4), "bayer_rggb16"))
	var d frame.Decoder
	f.Fuzz(func(t *testing.T, format string, data []byte) {
		if got, err := d.DecodePhoto(data); err == nil {
			wantWhole(t, got)
		}
		if got, err := d.Compressed(format, data); err == nil {
			wantWhole(t, got)
		}
	})
}
