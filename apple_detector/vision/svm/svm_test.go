package svm

import (
	"math"
	"testing"
)

// Package learn checks whole machines against libsvm's own decisions.
func TestDecide(t *testing.T) {
	m := Machine{Gamma: 0.5, Bias: 0.25, Weights: []float32{2, -1}, Vectors: []float32{1, 0, 0, 0, 3, 1}}
	evaluator, x := m.Evaluator(), []float32{1, 1, 1}
	if got, want := evaluator.Decide(x), 2*math.Exp(-0.5*2)-math.Exp(-0.5*5)+0.25; math.Abs(got-want) > 1e-6 {
		t.Errorf("got %g, want %g", got, want)
	}
	if n := testing.AllocsPerRun(5, func() { evaluator.Decide(x) }); n != 0 {
		t.Errorf("%g allocations", n)
	}
}
