// Package svm evaluates two-class support vector machines with the kernel
// exp(-g‖x - v‖²). Package learn trains them.
package svm

import (
	"math"

	"gonum.org/v1/gonum/blas/gonum"
)

var blas gonum.Implementation

// Machine is a trained classifier.
type Machine struct {
	Gamma, Bias float32
	Weights     []float32 // One for each vector; positive for the positive class.
	Vectors     []float32 // End to end.
}

// Dimension returns the length of each vector.
func (m *Machine) Dimension() int { return len(m.Vectors) / len(m.Weights) }

// Vector returns vector i, sharing its memory.
func (m *Machine) Vector(i int) []float32 {
	n := m.Dimension()
	return m.Vectors[i*n:][:n]
}

// Evaluator applies a machine without allocating. It is not safe for concurrent use.
type Evaluator struct {
	machine          *Machine
	squares, kernels []float32
}

// Evaluator returns an evaluator, which is valid while the vectors stay as they are.
func (m *Machine) Evaluator() *Evaluator {
	e := &Evaluator{m, make([]float32, len(m.Weights)), make([]float32, len(m.Weights))}
	for i := range e.squares {
		e.squares[i] = dot(m.Vector(i), m.Vector(i))
	}
	return e
}

// Kernels returns the kernel between x and each vector, valid until the next
// call. As ‖x - v‖² = ‖x‖² + ‖v‖² - 2 x·v, they take one matrix product.
func (e *Evaluator) Kernels(x []float32) []float32 {
	m, n := e.machine, e.machine.Dimension()
	if len(x) != n {
		panic("svm: the sample's length is not the machine's")
	}
	blas.Sgemv('N', len(e.kernels), n, -2, m.Vectors, n, x, 1, 0, e.kernels, 1)
	square := dot(x, x)
	for i, product := range e.kernels {
		e.kernels[i] = float32(math.Exp(float64(-m.Gamma * max(0, square+e.squares[i]+product))))
	}
	return e.kernels
}

// Decide returns the decision value: positive for the positive class, and ±1 on the margins.
func (e *Evaluator) Decide(x []float32) float64 {
	return float64(dot(e.Kernels(x), e.machine.Weights) + e.machine.Bias)
}

func dot(a, b []float32) float32 { return blas.Sdot(len(a), a, 1, b, 1) }
