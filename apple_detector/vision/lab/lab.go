// Package lab converts sRGB to CIE L*a*b* under the D65 white.
package lab

import "math"

// FromRGB returns L*, a* and b* for components from 0 to 1.
func FromRGB(r, g, b float64) [3]float64 {
	r, g, b = linear(r), linear(g), linear(b)
	x := compress((0.412453*r + 0.357580*g + 0.180423*b) / 0.95047)
	y := compress(0.212671*r + 0.715160*g + 0.072169*b)
	z := compress((0.019334*r + 0.119193*g + 0.950227*b) / 1.08883)
	return [3]float64{116*y - 16, 500 * (x - y), 200 * (y - z)}
}

func linear(v float64) float64 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return math.Pow((v+0.055)/1.055, 2.4)
}

func compress(t float64) float64 {
	if t <= 0.008856 {
		return 7.787*t + 16.0/116
	}
	return math.Cbrt(t)
}
