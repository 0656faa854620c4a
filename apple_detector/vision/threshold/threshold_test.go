package threshold

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestIterative(t *testing.T) {
	for name, c := range map[string]struct {
		pixels    []byte
		tolerance float64
		want      float64
	}{
		"two levels meet halfway, whatever their counts": {[]byte{10, 10, 10, 10, 200}, 0, 105},
		// The mean is 27.5; then (0+73.3)/2, and then (5+95)/2, which splits the same way.
		"a level changes class":       {[]byte{0, 0, 0, 0, 0, 30, 90, 100}, 0, 50},
		"a wide tolerance stops soon": {[]byte{0, 0, 0, 0, 0, 30, 90, 100}, 10, 110.0 / 3},
		"one level":                   {[]byte{77, 77}, 0, 77},
		"white":                       {[]byte{255}, 0, 255},
		"nothing":                     {nil, 0, 0},
	} {
		h := Count(c.pixels)
		if got := h.Iterative(c.tolerance); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: got %g, want %g", name, got, c.want)
		}
	}
}

func TestTheLevelIsHalfwayBetweenItsClasses(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 100 {
		pixels := make([]byte, 500)
		for i := range pixels {
			pixels[i] = byte(random.IntN(16) * random.IntN(16))
		}
		h := Count(pixels)
		level := h.Iterative(0)
		sum, count := map[bool]float64{}, map[bool]float64{}
		for _, p := range pixels {
			sum[float64(p) > level] += float64(p)
			count[float64(p) > level]++
		}
		if want := (sum[true]/count[true] + sum[false]/count[false]) / 2; math.Abs(level-want) > 1e-9 {
			t.Fatalf("got %g, want %g", level, want)
		}
	}
}
