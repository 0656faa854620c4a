package overlapped

import (
	"image"
	"math"
	"runtime"
	"slices"

	"gocv.io/x/gocv"

	"orchard/apple_detector/settings"
	"orchard/apple_detector/vision/mask"
)

// edge is one of Canny's edge pixels, placed to a fraction of a pixel.
type edge struct {
	x, y    float64
	nx, ny  float64 // the unit normal; on the outline it points into the region
	outline bool    // between the region and the rest of the picture
	claimed bool    // by an accepted circle
}

// edgeMap holds a region's edges (Eq. 10-15).
type edgeMap struct {
	pixels mask.Mask
	edges  []edge
	set    []int // each edge's index in pixels

	channels     int
	source, blur []byte
	labeller     mask.Labeller
}

// find runs Canny on the region, and drops short edges.
func (m *edgeMap) find(r *region, o settings.Overlapped) {
	w, h := r.inside.Width, r.inside.Height
	pixels, kind := r.picture.Pix, gocv.MatTypeCV8UC3
	if m.channels = 3; o.EdgeChannel == settings.EdgesOnValue {
		m.source = m.source[:0]
		for bgr := range slices.Chunk(pixels, 3) {
			m.source = append(m.source, max(bgr[0], bgr[1], bgr[2]))
		}
		pixels, kind, m.channels = m.source, gocv.MatTypeCV8UC1, 1
	}
	m.blur = slices.Grow(m.blur[:0], len(pixels))[:len(pixels)]
	m.pixels.Reset(w, h)
	// These fail only on empty slices, and a region has a margin.
	source, _ := gocv.NewMatFromBytes(h, w, kind, pixels)
	defer source.Close()
	blur, _ := gocv.NewMatFromBytes(h, w, kind, m.blur)
	defer blur.Close()
	out := m.pixels.Mat()
	defer out.Close()
	const sobelGain = 8
	gocv.GaussianBlur(source, &blur, image.Point{}, o.EdgeSmoothing, o.EdgeSmoothing, gocv.BorderReplicate)
	gocv.Canny(blur, &out, float32(sobelGain*o.EdgeLow), float32(sobelGain*o.EdgeHigh))
	runtime.KeepAlive(pixels)

	for _, i := range m.pixels.AppendSet(m.set[:0]) {
		if x, y := i%w, i/w; min(x, y, w-1-x, h-1-y) < 2 || !r.inFrame(float64(x), float64(y)) {
			m.pixels.Pix[i] = 0
		}
	}
	for _, line := range m.labeller.Blobs(m.pixels) {
		if line.Area < o.MinEdgeLength {
			line.Paint(m.pixels, 0)
		}
	}
	m.set, m.edges = m.pixels.AppendSet(m.set[:0]), m.edges[:0]
	for _, i := range m.set {
		m.edges = append(m.edges, m.describe(r, i))
	}
}

func (m *edgeMap) describe(r *region, i int) edge {
	w := m.pixels.Width
	across, down := m.channels, m.channels*w
	var at, gx, gy int
	for j := i * across; j < (i+1)*across; j++ {
		b := m.blur
		rising, falling := int(b[j+across-down])-int(b[j-across+down]), int(b[j+across+down])-int(b[j-across-down])
		x, y := 2*(int(b[j+across])-int(b[j-across]))+falling+rising, 2*(int(b[j+down])-int(b[j-down]))+falling-rising
		if x*x+y*y >= gx*gx+gy*gy {
			at, gx, gy = j, x, y
		}
	}
	size := math.Sqrt(float64(gx*gx+gy*gy)) + 1e-9
	e := edge{x: float64(i % w), y: float64(i / w), nx: float64(gx) / size, ny: float64(gy) / size}

	// The edge is at the top of a parabola through the slopes along the nearer axis.
	step, place := across, &e.x
	if gy*gy > gx*gx {
		step, place = down, &e.y
	}
	slope := func(j int) float64 { return math.Abs(float64(int(m.blur[j+step]) - int(m.blur[j-step]))) }
	if before, here, after := slope(at-step), slope(at), slope(at+step); 2*here > before+after {
		*place += max(-1, min(1, (after-before)/(2*(2*here-before-after))))
	}
	const probe = 2
	e.outline = !r.contains(e.x-probe*e.nx, e.y-probe*e.ny)
	return e
}

// row returns the edges of pixel row y from column x0 to x1.
func (m *edgeMap) row(y, x0, x1 int) []edge {
	w := m.pixels.Width
	from, _ := slices.BinarySearch(m.set, y*w+max(x0, 0))
	to, last := from, y*w+min(x1, w-1)
	for to < len(m.set) && m.set[to] <= last {
		to++
	}
	return m.edges[from:to]
}
