package network

import (
	"math"
	"slices"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/onnx"
)

// These describe the networks; see training/networks.py.
const (
	cell   = 8   // Input pixels a side of one cell of the proposer's output.
	block  = 32  // The proposer's input has sides that are multiples of it.
	beyond = 128 // The grey that lies beyond a frame's edge.
)

// proposal is a place that may be a fruit.
type proposal struct {
	geom.Circle
	logit float64
}

// proposer finds the places that look like fruit. Proposers may share a session.
type proposer struct {
	session  *onnx.Session
	minLogit float32

	padded []byte
	cells  []float32
}

// search fills in a band's proposals.
func (p *proposer) search(b *band) error {
	level := b.level
	first, end := max(0, b.top-bandMargin), min(level.Height, b.end+bandMargin)
	cells, err := p.run(frame.Image{Pix: level.Pix[first*level.Stride:], Width: level.Width, Height: end - first, Stride: level.Stride})
	if err != nil {
		return err
	}
	for row := (b.top - first) / cell; row*cell < b.end-first; row++ {
		for column, logit := range cells.values[row*cells.width:][:(level.Width+cell-1)/cell] {
			if logit < p.minLogit {
				continue
			}
			c, isPeak := cells.peak(column, row)
			c.Y += float64(first)
			if c = level.ToInput(c); isPeak && c.Radius >= b.smallest && c.Radius <= b.largest {
				b.found = append(b.found, proposal{c, float64(logit)})
			}
		}
	}
	return nil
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
