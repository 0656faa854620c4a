package geom

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func randomVec(r *rand.Rand) Vec { return Vec{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()} }

func wantVec(t *testing.T, what string, got, want Vec) {
	t.Helper()
	if near := got.Sub(want).Norm() < 1e-9; !near {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestPosesComposeAndInvert(t *testing.T) {
	wantVec(t, "a quarter turn", Turn(Vec{Z: 1}, math.Pi/2).Rotate(Vec{X: 1}), Vec{Y: 1})
	r := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		p := Pose{randomVec(r), Turn(randomVec(r).Unit(), 7*r.Float64())}
		q := Pose{randomVec(r), Turn(randomVec(r).Unit(), 7*r.Float64())}
		v := randomVec(r)
		wantVec(t, "product", p.Mul(q).Apply(v), p.Apply(q.Apply(v)))
		wantVec(t, "inverse", p.Inverse().Apply(p.Apply(v)), v)
		wantVec(t, "all the way", p.Towards(q, 1).Apply(v), q.Apply(v))
		x, _ := v.Unit().Across()
		wantVec(t, "facing's z", Facing(v.Unit()).Rotate(Vec{Z: 1}), v.Unit())
		wantVec(t, "facing's x", Facing(v.Unit()).Rotate(Vec{X: 1}), x)
	}
}

func TestTowardsTakesTheShorterTurn(t *testing.T) {
	end := Pose{Vec{X: 4}, Turn(Vec{Z: 1}, 2*math.Pi-0.4)}
	wantVec(t, "a quarter of the way", Identity().Towards(end, 0.25).Apply(Vec{X: 1}), Vec{1 + math.Cos(0.1), -math.Sin(0.1), 0})
}

func TestInverseAgreesWithGonum(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	var m Mat4
	for range 6 {
		m.AddOuter(1e-8, Vec4{r.NormFloat64(), r.NormFloat64(), r.NormFloat64(), r.NormFloat64()})
	}
	dense := func(m Mat4) *mat.Dense {
		d := mat.NewDense(4, 4, nil)
		for i := range m {
			d.SetRow(i, m[i][:])
		}
		return d
	}
	var want mat.Dense
	if err := want.Inverse(dense(m)); err != nil {
		t.Fatal(err)
	}
	if got, ok := m.Inverse(); !ok || !mat.EqualApprox(dense(got), &want, 1e-9) {
		t.Errorf("got %v, want %v", got, want)
	}
	if _, ok := Diagonal(Vec4{1, 1, 0, 1}).Inverse(); ok {
		t.Error("a singular matrix was inverted")
	}
}

func TestCovarianceTurnsWithItsFrame(t *testing.T) {
	got := Diagonal(Vec4{2, 0, 0, 5}).Rotated(Turn(Vec{Z: 1}, math.Pi/4))
	wantVec(t, "xx, xy and the diameter's", Vec{got[0][0], got[0][1], got[3][3]}, Vec{1, 1, 5})
}

func TestOverlappingFindsEveryPairOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	disks := make([]Circle, 200)
	for i := range disks {
		disks[i] = Circle{100 * r.Float64(), 100 * r.Float64(), r.ExpFloat64() * 3}
	}
	found := map[[2]int]int{}
	for i, j := range Overlapping(disks) {
		found[[2]int{i, j}]++
	}
	for j, b := range disks {
		for i, a := range disks[:j] {
			if meet, times := a.Distance(b.X, b.Y) <= a.Radius+b.Radius, found[[2]int{i, j}]; meet != (times == 1) {
				t.Fatalf("%v and %v came %d times", a, b, times)
			}
		}
	}
}
