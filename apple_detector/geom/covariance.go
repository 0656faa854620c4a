package geom

// Vec4 is four numbers, such as a sphere's x, y, z and diameter.
type Vec4 [4]float64

// Mat4 is a symmetric 4 x 4 matrix: a covariance, or its inverse. It is a
// value, as several are worked out for every fruit in every frame.
type Mat4 [4]Vec4

// Vec4 returns the sphere's x, y, z and diameter.
func (s Sphere) Vec4() Vec4 { return Vec4{s.Centre.X, s.Centre.Y, s.Centre.Z, 2 * s.Radius} }

// Sphere is the inverse of Sphere.Vec4.
func (v Vec4) Sphere() Sphere { return Sphere{Vec{v[0], v[1], v[2]}, v[3] / 2} }

// Plus returns v + k w.
func (v Vec4) Plus(k float64, w Vec4) Vec4 {
	return Vec4{v[0] + k*w[0], v[1] + k*w[1], v[2] + k*w[2], v[3] + k*w[3]}
}

// Dot returns the scalar product.
func (v Vec4) Dot(w Vec4) float64 { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] + v[3]*w[3] }

// Diagonal returns the matrix with v on its diagonal.
func Diagonal(v Vec4) Mat4 { return Mat4{{0: v[0]}, {1: v[1]}, {2: v[2]}, {3: v[3]}} }

// Plus returns m + k n.
func (m Mat4) Plus(k float64, n Mat4) Mat4 {
	for i := range m {
		m[i] = m[i].Plus(k, n[i])
	}
	return m
}

// Scale returns k m.
func (m Mat4) Scale(k float64) Mat4 { return Mat4{}.Plus(k, m) }

// AddOuter adds k v vᵀ to m.
func (m *Mat4) AddOuter(k float64, v Vec4) {
	for i := range m {
		row, kv := &m[i], k*v[i]
		row[0] += kv * v[0]
		row[1] += kv * v[1]
		row[2] += kv * v[2]
		row[3] += kv * v[3]
	}
}

// Apply returns m v.
func (m Mat4) Apply(v Vec4) Vec4 {
	return Vec4{m[0].Dot(v), m[1].Dot(v), m[2].Dot(v), m[3].Dot(v)}
}

// Through returns the covariance of J x, where m is that of x and rows are J's.
func (m Mat4) Through(rows [4]Vec4) Mat4 {
	var out Mat4
	for i := range rows {
		mapped := m.Apply(rows[i])
		for j := range i + 1 {
			out[i][j] = mapped.Dot(rows[j])
			out[j][i] = out[i][j]
		}
	}
	return out
}

// Rotated returns a sphere's covariance once its frame is turned by q.
func (m Mat4) Rotated(q Quaternion) Mat4 {
	x, y, z := q.Rotate(Vec{X: 1}), q.Rotate(Vec{Y: 1}), q.Rotate(Vec{Z: 1})
	return m.Through([4]Vec4{{x.X, y.X, z.X}, {x.Y, y.Y, z.Y}, {x.Z, y.Z, z.Z}, {3: 1}})
}

// Inverse returns the inverse by Gauss-Jordan elimination, or false unless m
// is positive definite.
func (m Mat4) Inverse() (Mat4, bool) {
	inverse := Diagonal(Vec4{1, 1, 1, 1})
	for i := range m {
		pivot := m[i][i]
		if positive := pivot > 0; !positive { // NaN is not.
			return Mat4{}, false
		}
		m[i], inverse[i] = Vec4{}.Plus(1/pivot, m[i]), Vec4{}.Plus(1/pivot, inverse[i])
		for j := range m {
			if j != i {
				inverse[j] = inverse[j].Plus(-m[j][i], inverse[i])
				m[j] = m[j].Plus(-m[j][i], m[i])
			}
		}
	}
	return inverse, true
}
