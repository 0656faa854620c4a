package render

import (
	"math"
	"math/rand/v2"
)

// random is a seeded generator with the distributions that scenes need.
type random struct{ *rand.Rand }

func newRandom(seed uint64) random { return random{rand.New(rand.NewPCG(seed, 0x9e3779b97f4a7c15))} }

func (r random) between(low, high float64) float64 { return low + (high-low)*r.Float64() }

func (r random) logBetween(low, high float64) float64 { return low * math.Pow(high/low, r.Float64()) }

func (r random) chance(p float64) bool { return r.Float64() < p }

func (r random) angle() float64 { return r.between(-math.Pi, math.Pi) }

// offset returns a place in the noise, so that no two things share a texture.
func (r random) offset() float64 { return r.between(0, noisePeriod) }

// blend returns a colour between two of the palette's.
func (r random) blend(palette ...Colour) Colour {
	return pick(r, palette...).towards(pick(r, palette...), r.Float64()/2)
}

// vary changes the brightness by up to amount, and the hue by less.
func (r random) vary(c Colour, amount float64) Colour {
	gain := func(by float64) float64 { return 1 + r.between(-by, by) }
	return Colour{c.R * gain(amount/3), c.G * gain(amount/8), c.B * gain(amount/2)}.times(gain(amount))
}

func pick[T any](r random, choices ...T) T { return choices[r.IntN(len(choices))] }

const noisePeriod = 128

var lattice = func() (values [noisePeriod][noisePeriod]float32) {
	r := newRandom(1)
	for y := range values {
		for x := range values[y] {
			values[y][x] = float32(r.between(-1, 1))
		}
	}
	return values
}()

// noise is smooth value noise from -1 to 1, with features one unit wide.
func noise(x, y float64) float64 {
	const mask, positive = noisePeriod - 1, 1 << 20
	i, j := int(x+positive), int(y+positive)
	u, v := ease(x+positive-float64(i)), ease(y+positive-float64(j))
	top, bottom := &lattice[j&mask], &lattice[(j+1)&mask]
	a, b := float64(top[i&mask]), float64(bottom[i&mask])
	a += u * (float64(top[(i+1)&mask]) - a)
	b += u * (float64(bottom[(i+1)&mask]) - b)
	return a + v*(b-a)
}

// fractal is noise with finer detail, turned so that the lattice does not show.
func fractal(x, y float64) float64 {
	return 0.67*noise(0.8*x+0.6*y, 0.8*y-0.6*x) + 0.33*noise(2.3*x-0.9*y+17, 2.3*y+0.9*x)
}

func ease(t float64) float64 { return t * t * (3 - 2*t) }

// clamp limits v to the range 0 to 1.
func clamp(v float64) float64 {
	switch {
	case v < 0:
		return 0
	case v > 1:
		return 1
	}
	return v
}

func length(x, y float64) float64 { return math.Sqrt(x*x + y*y) }
