package circlefit

import "orchard/apple_detector/geom"

// WithPrior combines the fit with an independent belief that the circle is the
// given one, with that standard deviation in X, Y and Radius. The fit's own
// covariance is first multiplied by inflation.
func (f Fit) WithPrior(prior geom.Circle, stddev, inflation float64) Fit {
	v, c := stddev*stddev, f.Covariance
	k := inflation
	a, determinant := symmetric{v + k*c[0][0], k * c[0][1], k * c[0][2], v + k*c[1][1], k * c[1][2], v + k*c[2][2]}.adjugate()
	gains := [3][3]float64{{a.aa, a.ab, a.ac}, {a.ab, a.bb, a.bc}, {a.ac, a.bc, a.cc}}
	var move [3]float64
	for i, row := range gains {
		for j, difference := range [3]float64{f.X - prior.X, f.Y - prior.Y, f.Radius - prior.Radius} {
			gain := v * row[j] / determinant
			move[i] += gain * difference
			f.Covariance[i][j] = -gain * v
		}
		f.Covariance[i][i] += v
	}
	f.Circle = geom.Circle{X: prior.X + move[0], Y: prior.Y + move[1], Radius: prior.Radius + move[2]}
	return f
}
