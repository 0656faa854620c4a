// Package learn trains the machines of package svm. It links libsvm, so the
// node must not import it.
package learn

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/blas/gonum"

	"orchard/apple_detector/vision/svm"
)

var blas gonum.Implementation

// Sample is a descriptor and its class.
type Sample struct {
	Values   []float32
	Positive bool
}

func (s Sample) sign() float64 {
	if s.Positive {
		return 1
	}
	return -1
}

// Hyper holds the penalty for crossing the margin and the kernel's g.
type Hyper struct{ C, Gamma float64 }

// problem holds the squared distances between samples, which every c and g
// share. Its memory grows as their square: a few thousand are practical.
type problem struct {
	samples   []Sample
	distances []float32
}

func newProblem(samples []Sample) problem {
	n := len(samples)
	p := problem{samples, make([]float32, n*n)}
	squares := make([]float32, n)
	for i, a := range samples {
		squares[i] = dot(a.Values, a.Values)
		for j, b := range samples[:i] {
			d := max(0, squares[i]+squares[j]-2*dot(a.Values, b.Values))
			p.distances[i*n+j], p.distances[j*n+i] = d, d
		}
	}
	return p
}

func (p problem) distance(i, j int) float32 { return p.distances[i*len(p.samples)+j] }

// Train returns libsvm's machine for at most a few thousand samples.
func Train(samples []Sample, h Hyper) (*svm.Machine, error) {
	all := make([]int, len(samples))
	for i := range all {
		all[i] = i
	}
	weights, bias, err := newProblem(samples).solve(all, h)
	if err != nil {
		return nil, err
	}
	m := &svm.Machine{Gamma: float32(h.Gamma), Bias: float32(bias)}
	for i, weight := range weights {
		if weight != 0 {
			m.Weights = append(m.Weights, float32(weight))
			m.Vectors = append(m.Vectors, samples[i].Values...)
		}
	}
	return m, nil
}

// The grid. Each g is a multiple of one over the mean squared distance, so it suits any descriptor.
var (
	gridC     = []float64{0.5, 2, 8, 32}
	gridGamma = []float64{1.0 / 16, 1.0 / 4, 1.0 / 2, 1, 2, 4}
)

// Search returns the point of the grid with the best accuracy under K-fold
// cross-validation, and that accuracy. Each fold is a run of neighbours, so
// samples in the order of their photos are not tested on their near copies.
func Search(samples []Sample, folds int, progress func(done, total int)) (best Hyper, accuracy float64, err error) {
	if folds < 2 || folds > len(samples) {
		return best, 0, fmt.Errorf("%d samples cannot be split into %d folds", len(samples), folds)
	}
	p, mean := newProblem(samples), 0.0
	for _, d := range p.distances {
		mean += float64(d) / float64(len(p.distances))
	}
	for i, gamma := range gridGamma {
		for j, c := range gridC {
			h := Hyper{c, gamma / max(mean, 1e-9)}
			right, err := p.crossValidate(h, folds)
			if err != nil {
				return best, 0, err
			}
			if right > accuracy {
				best, accuracy = h, right
			}
			progress(i*len(gridC)+j+1, len(gridGamma)*len(gridC))
		}
	}
	return best, accuracy, nil
}

// crossValidate returns the share of samples classed rightly by a machine trained on the other folds.
func (p problem) crossValidate(h Hyper, folds int) (float64, error) {
	n, right := len(p.samples), 0
	for fold := range folds {
		from, to := fold*n/folds, (fold+1)*n/folds
		var others []int
		for i := range n {
			if i < from || i >= to {
				others = append(others, i)
			}
		}
		weights, bias, err := p.solve(others, h)
		if err != nil {
			return 0, err
		}
		for i := from; i < to; i++ {
			decision := bias
			for k, j := range others {
				if weights[k] != 0 {
					decision += weights[k] * math.Exp(-h.Gamma*float64(p.distance(i, j)))
				}
			}
			if decision > 0 == p.samples[i].Positive {
				right++
			}
		}
	}
	return float64(right) / float64(n), nil
}

// Thin returns at most n of the items, evenly spaced and in order.
func Thin[T any](items []T, n int) []T {
	kept := make([]T, min(n, len(items)))
	for i := range kept {
		kept[i] = items[i*len(items)/len(kept)]
	}
	return kept
}

func dot(a, b []float32) float32 { return blas.Sdot(len(a), a, 1, b, 1) }

// addScaled adds scale times x to sum.
func addScaled(sum []float32, scale float32, x []float32) { blas.Saxpy(len(x), scale, x, 1, sum, 1) }
