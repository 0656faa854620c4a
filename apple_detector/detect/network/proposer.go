package network

import (
	"math"
	"slices"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/onnx"
	"orchard/apple_detector/vision/pyramid"
)

// These describe the networks; see training/networks.py.
const (
	cell   = 8   // Input pixels a side of one cell of the proposer's output.
	block  = 32  // The proposer's input has sides that are multiples of it.
	beyond = 128 // The grey that lies beyond a frame's edge.
)

// A large picture is run in bands, so that the network's memory stays bounded.
const (
	bandPixels = 1920 * 1088
	bandMargin = 2 * block // Rows of context on either side.
)

// proposal is a place that may be a fruit.
type proposal struct {
	geom.Circle
	logit float64
}

// proposer finds the places that look like fruit.
type proposer struct {
	session  *onnx.Session
	minLogit float32

	padded []byte
	cells  []float32
}

// propose returns the proposals with radii from about smallest to about largest, in input pixels.
// The network knows radii of 8 to 80 px, so it runs on each level of the pyramid that the range needs.
func (p *proposer) propose(picture *pyramid.Pyramid, smallest, largest float64) (found []proposal, err error) {
	const (
		slack = 1.2 // A proposal's radius is rough.
		// Radii in pixels of a level. The first level shows the smallest fruit at least, and the
		// last the largest at most. Any level finds up to known, and a later one from fresh.
		least, fresh, most, known = 12, 16, 40, 80
	)
	lowest := smallest / slack
	for i := range picture.Levels {
		level := &picture.Levels[i]
		if i+1 < len(picture.Levels) && smallest*picture.Levels[i+1].Scale() >= least {
			continue
		}
		if found, err = p.search(found, level, lowest, min(largest*slack, known/level.Scale())); err != nil || most/level.Scale() >= largest {
			break
		}
		lowest = max(lowest, 2*fresh/level.Scale())
	}
	return found, err
}

// search appends what one level shows of radii from smallest to largest.
func (p *proposer) search(found []proposal, level *pyramid.Level, smallest, largest float64) ([]proposal, error) {
	rows := roundUp(level.Height)
	if width := roundUp(level.Width); rows*width > bandPixels {
		bands := (rows*width + bandPixels - 1) / bandPixels
		rows = max(roundUp(rows/bands), 4*bandMargin)
	}
	for top := 0; top < level.Height; top += rows {
		first, end := max(0, top-bandMargin), min(level.Height, top+rows+bandMargin)
		band := frame.Image{Pix: level.Pix[first*level.Stride:], Width: level.Width, Height: end - first, Stride: level.Stride}
		cells, err := p.run(band)
		if err != nil {
			return nil, err
		}
		for row := (top - first) / cell; row*cell < min(top+rows, level.Height)-first; row++ {
			for column, logit := range cells.values[row*cells.width:][:(level.Width+cell-1)/cell] {
				if logit < p.minLogit {
					continue
				}
				c, isPeak := cells.peak(column, row)
				c.Y += float64(first)
				if c = level.ToInput(c); isPeak && c.Radius >= smallest && c.Radius <= largest {
					found = append(found, proposal{c, float64(logit)})
				}
			}
		}
	}
	return found, nil
}

func (p *proposer) run(picture frame.Image) (cells, error) {
	width, height := roundUp(picture.Width), roundUp(picture.Height)
	rows := picture.Pix
	if width != picture.Width || height != picture.Height || picture.Stride != 3*width {
		p.padded = resized(p.padded, 3*width*height)
		rows = p.padded
		for y := range height {
			rest := rows[3*width*y:][:3*width]
			if y < picture.Height {
				rest = rest[copy(rest, picture.Row(y)):]
			}
			for i := range rest {
				rest[i] = beyond
			}
		}
	}
	p.cells = resized(p.cells, 4*width/cell*height/cell)
	err := onnx.Run(p.session,
		onnx.Tensor[byte]{Data: rows[:3*width*height], Shape: []int64{1, 1, int64(height), int64(3 * width)}},
		onnx.Tensor[float32]{Data: p.cells, Shape: []int64{1, 4, int64(height / cell), int64(width / cell)}})
	return cells{p.cells, width / cell, height / cell}, err
}

// cells holds four planes: the logit, the offsets in x and y, and log radius.
type cells struct {
	values        []float32
	width, height int
}

// peak returns the circle that a cell and its neighbours propose, if none of them is surer.
func (c cells) peak(column, row int) (circle geom.Circle, isPeak bool) {
	plane, here := c.width*c.height, row*c.width+column
	var total, x, y, logRadius float64
	for j := max(0, row-1); j <= min(c.height-1, row+1); j++ {
		for i := max(0, column-1); i <= min(c.width-1, column+1); i++ {
			at := j*c.width + i
			if c.values[at] > c.values[here] || c.values[at] == c.values[here] && at < here {
				return circle, false
			}
			// Averaging keeps the circle still as the peak passes from one cell to the next.
			weight := sigmoid(float64(c.values[at]))
			weight *= weight * weight
			total += weight
			x += weight * (float64(i) + float64(c.values[plane+at]))
			y += weight * (float64(j) + float64(c.values[2*plane+at]))
			logRadius += weight * float64(c.values[3*plane+at])
		}
	}
	return geom.Circle{X: x / total, Y: y / total, Radius: math.Exp(logRadius / total)}.Scaled(cell), true
}

func sigmoid(logit float64) float64 { return 1 / (1 + math.Exp(-logit)) }

func roundUp(pixels int) int { return (pixels + block - 1) / block * block }

func resized[T any](buffer []T, length int) []T { return slices.Grow(buffer[:0], length)[:length] }
