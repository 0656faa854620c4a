// Package circlefit fits circles to points, robustly and with a covariance.
package circlefit

import (
	"cmp"
	"math"

	"orchard/apple_detector/geom"
	"orchard/apple_detector/vision/median"
)

// Point is a place on a rim. Weight is how far it is trusted, in proportion to
// the inverse of its variance; points of weight 0 are ignored.
type Point struct{ X, Y, Weight float64 }

// Algebraic returns the circle of Taubin's fit (IEEE PAMI 13(11), 1991), which
// needs no start and, unlike the plain algebraic fit, hardly shrinks on short
// arcs. It is not robust. It fails on fewer than three points, and on a line.
func Algebraic(points []Point) (geom.Circle, bool) {
	var total, meanX, meanY float64
	for _, p := range points {
		total, meanX, meanY = total+p.Weight, meanX+p.Weight*p.X, meanY+p.Weight*p.Y
	}
	meanX, meanY = meanX/total, meanY/total
	var xx, xy, yy, xz, yz, zz float64 // central moments, with z = x² + y²
	for _, p := range points {
		x, y, w := p.X-meanX, p.Y-meanY, p.Weight/total
		z := x*x + y*y
		xx, xy, yy, xz, yz, zz = xx+w*x*x, xy+w*x*y, yy+w*y*y, xz+w*x*z, yz+w*y*z, zz+w*z*z
	}
	// The circle is a(z - spread) + bx + cy = 0 for the smallest eigenvalue of
	// the moments under the constraint 4·spread·a² + b² + c² = 1. Newton's method
	// on the characteristic polynomial climbs to that eigenvalue from zero.
	spread := xx + yy
	k := 1 / (2 * math.Sqrt(spread))
	m := symmetric{k * k * (zz - spread*spread), k * xz, k * yz, xx, xy, yy}
	eigenvalue := 0.0
	for range 8 {
		adjugate, determinant := symmetric{m.aa - eigenvalue, m.ab, m.ac, m.bb - eigenvalue, m.bc, m.cc - eigenvalue}.adjugate()
		eigenvalue += determinant / (adjugate.aa + adjugate.bb + adjugate.cc)
	}
	xx, yy = xx-eigenvalue, yy-eigenvalue
	determinant := xx*yy - xy*xy
	x, y := (xz*yy-yz*xy)/(2*determinant), (yz*xx-xz*xy)/(2*determinant)
	return geom.Circle{X: meanX + x, Y: meanY + y, Radius: math.Sqrt(x*x + y*y + spread)}, determinant > 1e-10*spread*spread
}

// Fit is a fitted circle.
type Fit struct {
	geom.Circle
	// Covariance is of X, Y and Radius, for independent errors of the size of the
	// residuals. Neighbours on a real rim err together, which the caller must allow for.
	Covariance [3][3]float64
	Residual   float64 // the inliers' weighted root mean square distance from the circle
	Clip       float64 // Tukey's τ at the end: points further from the circle had no say
	Inliers    int
}

// Fitter minimises the weighted sum of squared distances from a circle, under
// Tukey's weights (1 - (δ/τ)²)², by reweighted Gauss-Newton steps. τ follows the
// median absolute residual. A Fitter reuses its buffer, so it is not safe for
// concurrent use; the zero value is ready.
type Fitter struct {
	Tuning     float64 // τ in robust standard deviations; 0 means 4.685, which is 95% efficient
	MinClip    float64 // the least τ, in the points' units
	MaxClip    float64 // the greatest τ; 0 means none. With a good start it lets most points be outliers
	Iterations int     // the most steps; 0 means 20

	residuals []float64
}

// Fit starts from the given circle or, if that has no radius, from Algebraic.
// It fails if the inliers do not determine a circle.
func (f *Fitter) Fit(points []Point, start geom.Circle) (Fit, bool) {
	if start.Radius == 0 {
		var ok bool
		if start, ok = Algebraic(points); !ok {
			return Fit{}, false
		}
	}
	fit := Fit{Circle: start}
	for range cmp.Or(f.Iterations, 20) {
		fit.Clip = f.clip(points, fit.Circle)
		moved, ok := fit.step(points)
		if !ok {
			return Fit{}, false
		}
		if moved < 1e-4*fit.Radius {
			break
		}
	}
	return fit, true
}

func (f *Fitter) clip(points []Point, c geom.Circle) float64 {
	const medianToDeviation = 1.4826 // for normal errors
	if f.MaxClip != 0 && f.MaxClip <= f.MinClip {
		return f.MaxClip
	}
	f.residuals = f.residuals[:0]
	for _, p := range points {
		if p.Weight > 0 {
			f.residuals = append(f.residuals, math.Abs(c.Distance(p.X, p.Y)-c.Radius))
		}
	}
	clip := max(cmp.Or(f.Tuning, 4.685)*medianToDeviation*median.Of(f.residuals), f.MinClip, 1e-9*c.Radius)
	return min(clip, cmp.Or(f.MaxClip, clip))
}

// step takes one Gauss-Newton step, and returns its size.
func (f *Fit) step(points []Point) (moved float64, ok bool) {
	var normal symmetric
	var bx, by, br, squares float64
	f.Inliers = 0
	for _, p := range points {
		d := f.Distance(p.X, p.Y)
		residual := d - f.Radius
		t := 1 - residual*residual/(f.Clip*f.Clip)
		if t <= 0 || p.Weight <= 0 || d == 0 {
			continue
		}
		w, u, v := p.Weight*t*t, (p.X-f.X)/d, (p.Y-f.Y)/d
		normal = symmetric{normal.aa + w*u*u, normal.ab + w*u*v, normal.ac + w*u, normal.bb + w*v*v, normal.bc + w*v, normal.cc + w}
		bx, by, br, squares = bx+w*u*residual, by+w*v*residual, br+w*residual, squares+w*residual*residual
		f.Inliers++
	}
	a, determinant := normal.adjugate()
	if total := normal.cc; f.Inliers < 3 || !(determinant > 1e-14*total*total*total) {
		return 0, false
	}
	dx, dy, dr := (a.aa*bx+a.ab*by+a.ac*br)/determinant, (a.ab*bx+a.bb*by+a.bc*br)/determinant, (a.ac*bx+a.bc*by+a.cc*br)/determinant
	f.X, f.Y, f.Radius = f.X+dx, f.Y+dy, f.Radius+dr
	f.Residual = math.Sqrt(squares / normal.cc)

	// Tukey's weights shrink the sum of squares of normal errors by about this much.
	const shrinkage = 0.78
	k := squares / shrinkage / float64(max(1, f.Inliers-3)) / determinant
	f.Covariance = [3][3]float64{{k * a.aa, k * a.ab, k * a.ac}, {k * a.ab, k * a.bb, k * a.bc}, {k * a.ac, k * a.bc, k * a.cc}}
	return math.Abs(dx) + math.Abs(dy) + math.Abs(dr), f.Radius > 0
}

// symmetric is the upper triangle of a 3 x 3 matrix. gonum's matrices would allocate at every step.
type symmetric struct{ aa, ab, ac, bb, bc, cc float64 }

func (m symmetric) adjugate() (adjugate symmetric, determinant float64) {
	a := symmetric{
		m.bb*m.cc - m.bc*m.bc, m.ac*m.bc - m.ab*m.cc, m.ab*m.bc - m.ac*m.bb,
		m.aa*m.cc - m.ac*m.ac, m.ab*m.ac - m.aa*m.bc, m.aa*m.bb - m.ab*m.ab,
	}
	return a, m.aa*a.aa + m.ab*a.ab + m.ac*a.ac
}
