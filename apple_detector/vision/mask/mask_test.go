package mask

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gocv.io/x/gocv"
)

func parse(rows ...string) Mask {
	pix := strings.NewReplacer("#", "\xff", ".", "\x00").Replace(strings.Join(rows, ""))
	return Mask{[]byte(pix), len(rows[0]), len(rows)}
}

func TestBlobsAgreeWithOpenCV(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var labeller Labeller
	labels := gocv.NewMat()
	defer labels.Close()
	for range 100 {
		var m Mask
		m.Reset(1+random.IntN(30), 1+random.IntN(30))
		density := random.Float64()
		for i := range m.Pix {
			if random.Float64() < density {
				m.Pix[i] = On
			}
		}
		mat := m.Mat()
		want := gocv.ConnectedComponents(mat, &labels) - 1
		mat.Close()
		blobs := labeller.Blobs(m)
		if len(blobs) != want {
			t.Fatalf("%d blobs, want %d", len(blobs), want)
		}
		for _, b := range blobs {
			for _, r := range b.Runs {
				if labels.GetIntAt(r.Y, r.X0) != labels.GetIntAt(b.Runs[0].Y, b.Runs[0].X0) {
					t.Fatal("a blob joins two components")
				}
			}
			b.Paint(m, 0)
		}
		if slices.Contains(m.Pix, On) {
			t.Fatal("a pixel is in no blob")
		}
	}
}

func TestFillHolesLeavesBays(t *testing.T) {
	m := parse(".#..#.#", "#.#.#.#", ".#..###")
	new(Labeller).FillHoles(m)
	if want := parse(".#..#.#", "###.#.#", ".#..###"); !slices.Equal(m.Pix, want.Pix) {
		t.Errorf("got %v", m.Pix)
	}
}

func TestOpenKeepsWhatTheDiskFits(t *testing.T) {
	m := parse(".........", "..#......", ".#######.", "..#......", ".........")
	m.Open(1)
	if want := parse(".........", "..#......", ".###.....", "..#......", "........."); !slices.Equal(m.Pix, want.Pix) {
		t.Errorf("got %v", m.Pix)
	}
}

func TestMeasuresOfATiltedEllipse(t *testing.T) {
	var m Mask
	m.Reset(121, 121)
	for i := range m.Pix {
		x, y := float64(i%121-60), float64(i/121-60)
		if math.Hypot((0.6*x+0.8*y)/50, (0.6*y-0.8*x)/30) <= 1 {
			m.Pix[i] = On
		}
	}
	b := new(Labeller).Blobs(m)[0]
	if math.Abs(b.Eccentricity()-0.8) > 0.005 || math.Abs(float64(b.Area)-math.Pi*50*30) > 25 || b.Bounds != image.Rect(22, 17, 99, 104) {
		t.Errorf("eccentricity %.3f, area %d, bounds %v", b.Eccentricity(), b.Area, b.Bounds)
	}
}
