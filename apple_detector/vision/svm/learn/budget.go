package learn

import (
	"math"
	"math/rand/v2"
	"slices"

	"orchard/apple_detector/vision/svm"
)

// A full machine has thousands of vectors, and its cost is in proportion. This
// file keeps a few dozen, and lets them leave the samples to minimise the
// same objective, as in Wu, Schölkopf and Bakır's sparse large-margin classifiers.

// Merge returns a machine of at most budget vectors, as a start for Refine.
// Each is the mean of a group of m's vectors of one class.
func Merge(m *svm.Machine, budget int) *svm.Machine {
	merged := &svm.Machine{Gamma: m.Gamma}
	for _, sign := range []float32{1, -1} {
		var class [][]float32
		for i, weight := range m.Weights {
			if weight*sign > 0 {
				class = append(class, m.Vector(i))
			}
		}
		seeds := Thin(class, budget/2)
		groups := &svm.Machine{Gamma: m.Gamma, Weights: make([]float32, len(seeds)), Vectors: slices.Concat(seeds...)}
		nearness := (&svm.Machine{Gamma: m.Gamma, Weights: groups.Weights, Vectors: slices.Concat(seeds...)}).Evaluator()
		for _, v := range class {
			kernels := nearness.Kernels(v)
			group := slices.Index(kernels, slices.Max(kernels))
			groups.Weights[group]++
			share, mean := 1/groups.Weights[group], groups.Vector(group)
			blas.Sscal(len(mean), 1-share, mean, 1)
			addScaled(mean, share, v)
		}
		merged.Weights = append(merged.Weights, slices.Repeat([]float32{sign}, len(seeds))...)
		merged.Vectors = append(merged.Vectors, groups.Vectors...)
	}
	return merged
}

// Refine moves m's vectors, weights and bias to lower ½‖w‖² + c Σ hinge over
// any number of samples, by Adam's stochastic descent.
func Refine(m *svm.Machine, samples []Sample, c float64, random *rand.Rand, progress func(done, total int)) {
	const batch, epochs, fewestSteps, fullRate = 128, 8, 1000, 0.05
	steps := max(epochs*len(samples)/batch, fewestSteps)
	vectors, weights, bias := newAdam(len(m.Vectors)), newAdam(len(m.Weights)), newAdam(1)
	n := m.Dimension()
	reach := 1 / math.Sqrt(float64(m.Gamma)*float64(n)) // The kernel's width along one axis.
	shrink := make([]float32, len(m.Weights))
	for step := range steps {
		evaluator := m.Evaluator()
		// pull adds slope times the gradient of the decision at x, but for the
		// part along each vector itself, which shrink gathers.
		pull := func(x, kernels []float32, slope float32) {
			addScaled(weights.gradient, slope, kernels)
			for j, k := range kernels {
				force := 2 * m.Gamma * slope * m.Weights[j] * k
				addScaled(vectors.gradient[j*n:], force, x)
				shrink[j] += force
			}
		}
		for range batch {
			s := samples[random.IntN(len(samples))]
			kernels, sign := evaluator.Kernels(s.Values), float32(s.sign())
			if sign*(dot(kernels, m.Weights)+m.Bias) < 1 {
				pull(s.Values, kernels, -sign/batch)
				bias.gradient[0] -= sign / batch
			}
		}
		for j, weight := range m.Weights { // ‖w‖² is the weighted sum of the decisions at the vectors.
			pull(m.Vector(j), evaluator.Kernels(m.Vector(j)), weight/float32(c*float64(len(samples))))
		}
		for j := range shrink {
			addScaled(vectors.gradient[j*n:], -shrink[j], m.Vector(j))
		}
		clear(shrink)

		const warmUp = 50 // Steps, while Adam's averages fill.
		rate := fullRate * min(float64(step+1)/warmUp, 1-float64(step)/float64(steps))
		vectors.step(m.Vectors, rate*reach)
		weights.step(m.Weights, rate)
		biases := []float32{m.Bias}
		bias.step(biases, rate)
		m.Bias = biases[0]
		progress(step+1, steps)
	}
}

// adam holds a gradient and Kingma and Ba's running averages of it.
type adam struct{ gradient, mean, square []float32 }

func newAdam(n int) adam { return adam{make([]float32, n), make([]float32, n), make([]float32, n)} }

// step moves values against the gradient, and clears it.
func (a adam) step(values []float32, rate float64) {
	for i, g := range a.gradient {
		a.mean[i] += 0.1 * (g - a.mean[i])
		a.square[i] += 0.01 * (g*g - a.square[i])
		values[i] -= float32(rate) * a.mean[i] / (float32(math.Sqrt(float64(a.square[i]))) + 1e-8)
	}
	clear(a.gradient)
}
