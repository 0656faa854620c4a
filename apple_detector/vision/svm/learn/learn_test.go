package learn

import (
	"math"
	"math/rand/v2"
	"testing"

	"orchard/apple_detector/vision/svm"
)

// saddle returns samples that no plane separates.
func saddle(n int) []Sample {
	samples := make([]Sample, n)
	for i := range samples {
		x, y, z := float32(math.Sin(float64(i)*1.3)), float32(math.Cos(float64(i)*2.1)), float32(math.Sin(float64(i)*0.7))
		samples[i] = Sample{[]float32{x, y, z}, x*y+0.3*z > 0.1}
	}
	return samples
}

func quiet(int, int) {}

func TestDecisionsAreLibsvms(t *testing.T) {
	// From libsvm 3.24's svm_train and svm_predict_values, with its own RBF kernel.
	want := []float64{-1.2201, -2.3410, 0.7167, 0.7544, 2.9203, 1.6800, -0.8668, -0.4605}
	samples := saddle(88)
	m, err := Train(samples[:80], Hyper{C: 5, Gamma: 0.8})
	if err != nil {
		t.Fatal(err)
	}
	for i, s := range samples[80:] {
		if got := m.Evaluator().Decide(s.Values); math.Abs(got-want[i]) > 0.005 {
			t.Errorf("sample %d: got %.4f, want %.4f", i, got, want[i])
		}
	}
}

func TestSearchLearnsAPatternButNotChance(t *testing.T) {
	samples := saddle(200)
	if _, accuracy, err := Search(samples, 4, quiet); err != nil || accuracy < 0.9 {
		t.Errorf("accuracy %g, error %v", accuracy, err)
	}
	random := rand.New(rand.NewPCG(1, 0))
	for i := range samples {
		samples[i].Positive = random.IntN(2) == 0
	}
	if _, accuracy, err := Search(samples, 4, quiet); err != nil || accuracy > 0.62 {
		t.Errorf("on random classes: accuracy %g, error %v", accuracy, err)
	}
}

// objective returns ½‖w‖² + c Σ hinge.
func objective(m *svm.Machine, samples []Sample, c float64) (sum float64) {
	e := m.Evaluator()
	for i, weight := range m.Weights {
		sum += float64(weight) * (e.Decide(m.Vector(i)) - float64(m.Bias)) / 2
	}
	for _, s := range samples {
		sum += c * max(0, 1-s.sign()*e.Decide(s.Values))
	}
	return sum
}

func TestRefineNearsLibsvmsOptimumWithFewVectors(t *testing.T) {
	samples, h := saddle(400), Hyper{C: 1, Gamma: 0.8}
	full, err := Train(samples, h)
	if err != nil {
		t.Fatal(err)
	}
	small := Merge(full, 16)
	Refine(small, samples, h.C, rand.New(rand.NewPCG(1, 0)), quiet)
	got, best := objective(small, samples, h.C), objective(full, samples, h.C)
	if len(small.Weights) != 16 || len(full.Weights) < 100 || !(got < 1.05*best) {
		t.Errorf("%d vectors reach %g, and %d reach %g", len(small.Weights), got, len(full.Weights), best)
	}
}

func TestOneClassIsRefused(t *testing.T) {
	if _, err := Train([]Sample{{Values: []float32{1}}, {Values: []float32{2}}}, Hyper{1, 1}); err == nil {
		t.Error("no error")
	}
}
