package circlefit

import (
	"math"
	"testing"

	"orchard/apple_detector/geom"
)

func TestAPriorCountsByTheInverseOfItsVariance(t *testing.T) {
	fit := Fit{Circle: geom.Circle{X: 10, Y: 10, Radius: 30}, Covariance: [3][3]float64{{0.5}, {0, 2}, {0, 0, 8}}}
	got := fit.WithPrior(geom.Circle{Radius: 20}, 2, 2) // Variances 1, 4 and 16 against 4.
	for i, pair := range [][2]float64{
		{got.X, 8}, {got.Y, 5}, {got.Radius, 22},
		{got.Covariance[0][0], 0.8}, {got.Covariance[1][1], 2}, {got.Covariance[2][2], 3.2},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-12 {
			t.Errorf("value %d is %g, want %g", i, pair[0], pair[1])
		}
	}
}
