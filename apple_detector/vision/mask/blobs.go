package mask

import (
	"bytes"
	"image"
	"math"
	"slices"
)

// Run is the pixels of row Y from X0 up to, but not including, X1.
type Run struct{ Y, X0, X1 int }

// Blob is a connected region.
type Blob struct {
	Runs   []Run // from top to bottom
	Area   int
	Bounds image.Rectangle
}

// Paint gives the blob's pixels a value.
func (b Blob) Paint(m Mask, value byte) {
	for _, r := range b.Runs {
		pixels := m.Row(r.Y)[r.X0:r.X1]
		for i := range pixels {
			pixels[i] = value
		}
	}
}

// Eccentricity is that of the ellipse with the blob's second moments,
// sqrt(1 - b²/a²): 0 for a disk, nearly 1 for a line. Pixels are unit squares.
func (b Blob) Eccentricity() float64 {
	var x, y, xx, xy, yy float64
	for _, r := range b.Runs {
		n := float64(r.X1 - r.X0)
		u, v := float64(r.X0-b.Bounds.Min.X)+n/2, float64(r.Y-b.Bounds.Min.Y)
		x, y = x+n*u, y+n*v
		xx, xy, yy = xx+n*(u*u+n*n/12), xy+n*u*v, yy+n*(v*v+1.0/12)
	}
	area := float64(b.Area)
	xx, xy, yy = xx-x*x/area, xy-x*y/area, yy-y*y/area
	spread := math.Hypot(xx-yy, 2*xy)
	return math.Sqrt(2 * spread / (xx + yy + spread))
}

// Labeller finds connected regions by joining runs, so that its work follows
// the length of outlines and not their area. It keeps its buffers between
// calls; the zero value is ready to use.
type Labeller struct {
	runs, grouped []Run
	parent, count []int
	blobs         []Blob
}

// Blobs returns the 8-connected regions of set pixels, in the order of their
// first pixels. They are valid until the labeller's next call.
func (l *Labeller) Blobs(m Mask) []Blob { return l.label(m, On, 1) }

// FillHoles sets the 4-connected clear regions that do not reach the mask's border.
func (l *Labeller) FillHoles(m Mask) {
	inner := image.Rectangle{image.Pt(1, 1), image.Pt(m.Width-1, m.Height-1)}
	for _, gap := range l.label(m, 0, 0) {
		if gap.Bounds.In(inner) {
			gap.Paint(m, On)
		}
	}
}

// label joins runs of value on neighbouring rows that overlap once widened by reach.
func (l *Labeller) label(m Mask, value byte, reach int) []Blob {
	l.runs, l.parent = l.runs[:0], l.parent[:0]
	above := 0
	for y := range m.Height {
		row, first := m.Row(y), len(l.runs)
		for x := find(row, 0, value); x < len(row); {
			run, i := Run{y, x, find(row, x, On-value)}, len(l.runs)
			l.runs, l.parent = append(l.runs, run), append(l.parent, i)
			for above < first && l.runs[above].X1+reach <= run.X0 {
				above++
			}
			for j := above; j < first && l.runs[j].X0 < run.X1+reach; j++ {
				a, b := l.root(i), l.root(j)
				l.parent[max(a, b)] = min(a, b)
			}
			x = find(row, run.X1, value)
		}
		above = first
	}
	return l.gather()
}

// find returns the first place from x on that holds value, or the row's length.
func find(row []byte, x int, value byte) int {
	if i := bytes.IndexByte(row[x:], value); i >= 0 {
		return x + i
	}
	return len(row)
}

func (l *Labeller) root(i int) int {
	for l.parent[i] != i {
		l.parent[i] = l.parent[l.parent[i]]
		i = l.parent[i]
	}
	return i
}

func (l *Labeller) gather() []Blob {
	// A parent precedes its children, so one pass turns parents into blob numbers.
	number := l.parent
	l.count = l.count[:0]
	for i, parent := range l.parent {
		if parent == i {
			number[i], l.count = len(l.count), append(l.count, 0)
		} else {
			number[i] = number[parent]
		}
		l.count[number[i]]++
	}
	l.grouped, l.blobs = slices.Grow(l.grouped[:0], len(l.runs)), l.blobs[:0]
	start := 0
	for _, n := range l.count {
		l.blobs = append(l.blobs, Blob{Runs: l.grouped[start : start : start+n]})
		start += n
	}
	for i, r := range l.runs {
		b := &l.blobs[number[i]]
		b.Runs, b.Area, b.Bounds = append(b.Runs, r), b.Area+r.X1-r.X0, b.Bounds.Union(image.Rect(r.X0, r.Y, r.X1, r.Y+1))
	}
	return l.blobs
}
