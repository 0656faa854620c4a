package lab

import (
	"math"
	"testing"
)

// The answers are skimage.color.rgb2lab's.
func TestAgreesWithScikitImage(t *testing.T) {
	for rgb, want := range map[[3]float64][3]float64{
		{1, 1, 1}:          {100, -0.002, 0.005},
		{1, 0, 0}:          {53.241, 80.092, 67.203},
		{0.2, 0.6, 0.1}:    {55.642, -51.605, 52.804},
		{0.02, 0.01, 0.03}: {0.949, 1.376, -1.695},
		{0.9, 0.8, 0.3}:    {82.086, -5.147, 64.285},
	} {
		for i, got := range FromRGB(rgb[0], rgb[1], rgb[2]) {
			if math.Abs(got-want[i]) > 0.001 {
				t.Errorf("%v: component %d is %.3f, want %.3f", rgb, i, got, want[i])
			}
		}
	}
}
