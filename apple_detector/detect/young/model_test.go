package young

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"orchard/apple_detector/vision/hog"
	"orchard/apple_detector/vision/hough"
	"orchard/apple_detector/vision/pyramid"
	"orchard/apple_detector/vision/svm"
)

// sceptic returns the smallest model, which calls nothing a fruit.
func sceptic() *Model {
	machine := func(n int) svm.Machine {
		return svm.Machine{Gamma: 1, Bias: -2, Weights: []float32{1}, Vectors: make([]float32, n)}
	}
	return &Model{machine(hog.Length), machine(ColourLength), Calibration{Shape: 1}, Calibration{Shape: 1, Colour: 1}}
}

func save(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model.svm")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAModelFileReplacesTheEmbeddedOne(t *testing.T) {
	apple, s := circle(80, 80, 30), defaults()
	picture := photo(160, 160, apple)
	s.Young.Model = save(t, embeddedModel)
	wantExactly(t, detect(t, newDetector(t, s), picture), 0.05, apple)
	s.Young.Model = save(t, sceptic().Encode())
	wantExactly(t, detect(t, newDetector(t, s), picture), 0)
}

func TestAWrongModelIsRefusedWithTheReason(t *testing.T) {
	changed := func(at int) []byte {
		data := sceptic().Encode()
		data[at] += 6
		return data
	}
	withNaN, withoutVectors := sceptic(), sceptic()
	withNaN.Colour.Vectors[3], withoutVectors.Shape = float32(math.NaN()), svm.Machine{}
	for _, c := range [][2]string{
		{save(t, nil), "not a model"},
		{save(t, []byte("svm_type c_svc\n")), "not a model"},
		{save(t, changed(len(modelMagic))), "format version 7"},
		{save(t, changed(500)), "damaged"},
		{save(t, embeddedModel[:len(embeddedModel)/2]), "cut short"},
		{save(t, withNaN.Encode()), "no training gives"},
		{save(t, withoutVectors.Encode()), "0 vectors"},
		{t.TempDir(), "not a file"},
		{"absent.svm", "no such file"},
	} {
		if _, err := LoadModel(c[0]); err == nil || !strings.Contains(err.Error(), c[0]) || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("want an error with the path and %q, got %v", c[1], err)
		}
	}
}

func TestTheVerifierDoesNotAllocate(t *testing.T) {
	apple, d := circle(80, 80, 30), newDetector(t, defaults())
	var picture pyramid.Pyramid
	if err := picture.Build(photo(240, 160, apple), 0); err != nil {
		t.Fatal(err)
	}
	if on, off := d.verifier.Score(&picture, apple), d.verifier.Score(&picture, circle(180, 80, 30)); on < 0.5 || off > 0.5 {
		t.Errorf("the apple scores %g, and leaves %g", on, off)
	}
	buffer, peaks := make([]Candidate, 1), []hough.Peak{{Circle: apple, Strength: 0.5}}
	if n := testing.AllocsPerRun(3, func() { d.verifier.Judge(buffer, &picture, peaks, d.settings.Young) }); n != 0 {
		t.Errorf("%g allocations", n)
	}
}

func FuzzModel(f *testing.F) {
	seed := sceptic().Encode()
	f.Add(seed[:len(seed)-crc32.Size])
	f.Fuzz(func(t *testing.T, data []byte) {
		// A right checksum lets the fuzzer reach what lies behind it.
		data = binary.LittleEndian.AppendUint32(slices.Clone(data), crc32.ChecksumIEEE(data))
		m, err := decodeModel(data)
		if err != nil {
			return
		}
		score := m.Both.Score(m.Shape.Evaluator().Decide(make([]float32, hog.Length)), m.Colour.Evaluator().Decide(make([]float32, ColourLength)))
		if !(score >= 0 && score <= 1) || !bytes.Equal(m.Encode(), data) {
			t.Errorf("the score is %g, or the model does not encode as it was read", score)
		}
	})
}
