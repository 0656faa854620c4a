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

// proposal is a place that may be a fruit.
type proposal struct {
	geom.Circle
	logit float64
	level *pyramid.Level // Where it was found.
}

// proposer finds the places that look like fruit. Proposers may share a session.
type proposer struct {
	session  *onnx.Session
	minLogit float32

	pixels []byte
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
				b.found = append(b.found, proposal{c, float64(logit), level})
			}
		}
	}
	return nil
}

// again returns the logit of a circle's place on a mirrored cutting of a level, with the circle in the middle of a cell.
func (p *proposer) again(level *pyramid.Level, c geom.Circle) (float64, error) {
	const (
		side   = 4 * block // Context enough for the network.
		middle = side/cell/2 - 1
		offset = middle*cell + cell/2 - 1
	)
	c = level.FromInput(c)
	right, top := int(math.Ceil(c.X))+offset, int(math.Floor(c.Y))-offset
	cutting := frame.ImageIn(&p.pixels, side, side)
	frame.Fill(cutting.Pix, beyond)
	for y := max(0, -top); y < min(side, level.Height-top); y++ {
		from, to := level.Row(top+y), cutting.Row(y)
		for x := max(0, right+1-level.Width); x < min(side, right+1); x++ {
			*(*[3]byte)(to[3*x:]) = [3]byte(from[3*(right-x):])
		}
	}
	cells, err := p.run(cutting)
	logit := float32(math.Inf(-1))
	for row := middle - 1; row <= middle+1; row++ {
		logit = max(logit, slices.Max(cells.values[row*cells.width+middle-1:][:3]))
	}
	return float64(logit), err
}

func (p *proposer) run(picture frame.Image) (cells, error) {
	width, height := roundUp(picture.Width), roundUp(picture.Height)
	if width != picture.Width || height != picture.Height || picture.Stride != 3*width {
		padded := frame.ImageIn(&p.pixels, width, height)
		for y := range picture.Height {
			row := padded.Row(y)
			frame.Fill(row[copy(row, picture.Row(y)):], beyond)
		}
		frame.Fill(padded.Pix[picture.Height*padded.Stride:], beyond)
		picture = padded
	}
	p.cells = resized(p.cells, 4*width/cell*height/cell)
	err := onnx.Run(p.session,
		onnx.Tensor[byte]{Data: picture.Pix[:3*width*height], Shape: []int64{1, 1, int64(height), int64(3 * width)}},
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
