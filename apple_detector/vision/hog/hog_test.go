package hog

import (
	"math"
	"os"
	"strconv"
	"strings"
	"testing"
)

// texturedDisk has gradients in every direction.
func texturedDisk() *Patch {
	var patch Patch
	for i := range patch {
		x, y := i%Side, i/Side
		value := 2 * y
		if (x-22)*(x-22)+(y-25)*(y-25) < 300 {
			value = 150 + x
		}
		patch[i] = byte(value + (7*x*x+13*y*y+5*x*y)%23)
	}
	return &patch
}

// The file holds scikit-image 0.26's hog(texturedDisk, 9, (8, 8), (2, 2), "L2-Hys").
func TestAgreesWithScikitImage(t *testing.T) {
	text, err := os.ReadFile("testdata/skimage.txt")
	if err != nil {
		t.Fatal(err)
	}
	fields := strings.Fields(string(text))
	if len(fields) != 900 {
		t.Fatalf("the file has %d values", len(fields))
	}
	var got [Length]float32
	Describe(texturedDisk(), &got)
	for i, field := range fields {
		if want, err := strconv.ParseFloat(field, 64); err != nil || !(math.Abs(float64(got[i])-want) < 1e-4) {
			t.Fatalf("value %d: got %g, want %s", i, got[i], field)
		}
	}
}

func TestAnEvenPatchGivesZeros(t *testing.T) {
	got := [Length]float32{1, 2, 3}
	Describe(new(Patch), &got)
	if got != [Length]float32{} {
		t.Errorf("got %v", got[:blockLength])
	}
}

func TestDoesNotAllocate(t *testing.T) {
	patch, out := texturedDisk(), new([Length]float32)
	if n := testing.AllocsPerRun(5, func() { Describe(patch, out) }); n != 0 {
		t.Errorf("%g allocations", n)
	}
}

func BenchmarkDescribe(b *testing.B) {
	patch, out := texturedDisk(), new([Length]float32)
	for b.Loop() {
		Describe(patch, out)
	}
}
