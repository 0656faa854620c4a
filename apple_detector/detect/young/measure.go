package young

import (
	"math"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/vision/circlefit"
	"orchard/apple_detector/vision/pyramid"
)

// The rim is looked for along rays, from nearest to nearest+(samples-1)*spacing of the Hough radius.
const (
	rays    = 48
	samples = 24
	nearest = 0.58
	spacing = 0.04
)

var rayDirections = directions(rays)

// measurer finds the rim near a Hough circle, which comes from a small copy of the picture.
// Package rim cannot serve: it needs a closer guess, and a mask of the fruit's own pixels.
type measurer struct {
	// contrast[ray][i] is the change of colour between samples i-1 and i+1.
	contrast [rays][samples]float32
	points   [rays]circlefit.Point // Of no weight where a ray met no edge.
	fitter   circlefit.Fitter
}

// measure returns a fruit's circle, uncertainty and contour. Without refit the
// circle stays the given one, and its distance from the fit adds to the uncertainty.
func (m *measurer) measure(picture *pyramid.Pyramid, c geom.Circle, refit bool) fruit.Fruit {
	m.castRays(picture, c)
	start := m.traceRim(c)
	m.fitter.MinClip, m.fitter.MaxClip = max(0.03*c.Radius, 0.6), max(0.1*c.Radius, 1.2)
	fit, ok := m.fitter.Fit(m.points[:], start)
	// A fit that has left the Hough circle has followed something else.
	if !ok || fit.Inliers < rays/6 || fit.IoU(c) < 0.45 {
		rough := c.Radius / 4
		return fruit.Fruit{Circle: c, XStddev: rough, YStddev: rough, RadiusStddev: rough, Contour: []geom.Pixel{}}
	}
	f := fruit.Fruit{Circle: c, Contour: m.contour(fit)}
	if refit {
		f.Circle = fit.Circle
	}
	// Neighbouring rays err together, and the less rim is seen, the likelier it is a leaf's edge.
	const raysThatErrTogether = 4
	missing := 1 - float64(len(f.Contour))/rays
	doubt := fit.Residual + fit.Radius*(0.005+0.4*missing*missing*missing)
	stddev := func(i int, offset float64) float64 {
		return math.Sqrt(raysThatErrTogether*fit.Covariance[i][i] + doubt*doubt + offset*offset)
	}
	f.XStddev, f.YStddev, f.RadiusStddev = stddev(0, f.X-fit.X), stddev(1, f.Y-fit.Y), stddev(2, f.Radius-fit.Radius)
	return f
}

// contour returns the points on the fit that continue smoothly for three rays or more. Clutter seldom does.
func (m *measurer) contour(fit circlefit.Fit) []geom.Pixel {
	var off [rays]float64
	for ray, p := range m.points {
		if off[ray] = fit.Distance(p.X, p.Y) - fit.Radius; p.Weight == 0 || math.Abs(off[ray]) >= fit.Clip {
			off[ray] = math.Inf(1)
		}
	}
	step := max(0.025*fit.Radius, 0.8)
	joinsNext := func(ray int) bool { return math.Abs(off[(ray+rays)%rays]-off[(ray+rays+1)%rays]) < step }
	contour := make([]geom.Pixel, 0, fit.Inliers)
	for ray, p := range m.points {
		if joinsNext(ray) && (joinsNext(ray-1) || joinsNext(ray+1)) || joinsNext(ray-1) && joinsNext(ray-2) {
			contour = append(contour, geom.Pixel{X: float32(p.X), Y: float32(p.Y)})
		}
	}
	return contour
}

// castRays fills m.contrast, with zeros outside the picture.
func (m *measurer) castRays(picture *pyramid.Pyramid, around geom.Circle) {
	level := picture.Showing(around, 20)
	c := level.FromInput(around)
	for ray, d := range rayDirections {
		var (
			colours [samples][3]float32
			inside  [samples]bool
		)
		for i := range samples {
			r := c.Radius * (nearest + spacing*float64(i))
			x, y := c.X+r*float64(d.X), c.Y+r*float64(d.Y)
			colours[i], inside[i] = level.Colour(x, y), x >= 0 && y >= 0 && x < float64(level.Width-1) && y < float64(level.Height-1)
		}
		m.contrast[ray] = [samples]float32{}
		for i := 1; i < samples-1; i++ {
			if in, out := colours[i-1], colours[i+1]; inside[i-1] && inside[i+1] {
				// Hue counts for more than brightness, which shading changes too.
				blue, green, red := in[0]-out[0], in[1]-out[1], in[2]-out[2]
				m.contrast[ray][i] = root(abs(red) + abs(red-blue) + 2*abs(red-green))
			}
		}
	}
}

// traceRim returns the circle of most contrast near c, and fills m.points with the edges along it.
func (m *measurer) traceRim(c geom.Circle) geom.Circle {
	const shift = 5 // The furthest that the centre moves each way, in samples.
	var (
		best       float32
		bestX      int
		bestY      int
		bestSample int
	)
	offset := func(ray, x, y int) int {
		return int(float32(x)*rayDirections[ray].X+float32(y)*rayDirections[ray].Y+samples+0.5) - samples
	}
	for y := -shift; y <= shift; y++ {
		for x := -shift; x <= shift; x++ {
			if x*x+y*y > shift*shift+1 {
				continue
			}
			var sums [samples - 2*shift]float32
			for ray := 0; ray < rays; ray += 4 { // Four at a time, as each sum waits on its last addition.
				along := func(n int) *[len(sums)]float32 {
					return (*[len(sums)]float32)(m.contrast[ray+n][shift+offset(ray+n, x, y):])
				}
				a, b, c, d := along(0), along(1), along(2), along(3)
				for i := range sums {
					sums[i] += (a[i] + b[i]) + (c[i] + d[i])
				}
			}
			for i, sum := range sums {
				if sum > best {
					best, bestX, bestY, bestSample = sum, x, y, shift+i
				}
			}
		}
	}
	clear(m.points[:])
	for ray, d := range rayDirections {
		if at, found := crest(&m.contrast[ray], bestSample+offset(ray, bestX, bestY)); found {
			r := c.Radius * (nearest + spacing*at)
			m.points[ray] = circlefit.Point{X: c.X + r*float64(d.X), Y: c.Y + r*float64(d.Y), Weight: 1}
		}
	}
	step := c.Radius * spacing
	return geom.Circle{X: c.X + step*float64(bestX), Y: c.Y + step*float64(bestY), Radius: c.Radius*nearest + step*float64(bestSample)}
}

// crest returns the position, between samples, of the strongest clear edge near a sample.
func crest(contrast *[samples]float32, near int) (at float64, found bool) {
	const reach = 2
	best := root(16) // Less is noise or skin.
	for i := max(near-reach, 2); i <= min(near+reach, samples-3); i++ {
		before, here, after := contrast[i-1], contrast[i], contrast[i+1]
		if here > best && here > before && here >= after && before > 0 && after > 0 {
			before, peak, after := before*before, here*here, after*after
			best, at, found = here, float64(i)+float64((after-before)/(2*(2*peak-before-after))), true
		}
	}
	return at, found
}
