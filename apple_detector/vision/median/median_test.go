package median

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMedianAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for n := 1; n < 60; n++ {
		values := make([]float64, n)
		for i := range values {
			values[i] = float64(random.IntN(12))
		}
		if want, got := slices.Sorted(slices.Values(values))[n/2], Of(values); got != want {
			t.Errorf("%d values: got %g, want %g", n, got, want)
		}
	}
}
