package engine

import (
	"encoding/json"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/locate/locatetest"
	"orchard/apple_detector/render"
	"orchard/apple_detector/settings"
)

var scenes = flag.Int("scenes", 30, "how many scenes each accuracy test renders")

func newEngine(t testing.TB, change func(*settings.Settings)) *Engine {
	t.Helper()
	s := settings.Default()
	if change != nil {
		change(&s)
	}
	e, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	return e
}

func process(t testing.TB, e *Engine, f Frame) []fruit.Fruit {
	t.Helper()
	result, err := e.Process(f)
	if err != nil {
		t.Fatal(err)
	}
	return result.Fruits
}

// orchard is a scene of spheres, and other things, before foliage at 2 m.
type orchard struct {
	*rand.Rand
	spheres []geom.Sphere
	things  []render.Thing
}

func (o *orchard) between(low, high float64) float64 { return low + (high-low)*o.Float64() }

// hang adds a fruit, unless it would pierce another.
func (o *orchard) hang(s geom.Sphere, variety render.Variety) bool {
	if slices.ContainsFunc(o.spheres, func(other geom.Sphere) bool { return s.Gap(other) < 0 }) {
		return false
	}
	o.spheres = append(o.spheres, s)
	sphere := render.Sphere{X: s.Centre.X, Y: s.Centre.Y, Z: s.Centre.Z, Radius: s.Radius}
	o.things = append(o.things, render.Fruit{Sphere: sphere, Variety: variety, Seed: o.Uint64()})
	return true
}

// film renders the scene. Its depth has noise of 0.5% of range, 2% of its pixels
// missing, and 20 holes of up to 17 x 17 pixels if asked for.
func (o *orchard) film(holes bool) (Frame, []render.Truth) {
	c := locatetest.Camera()
	picture := render.Scene{
		Width: c.Width, Height: c.Height, Camera: render.Camera{Fx: c.Fx, Fy: c.Fy, Cx: c.Cx, Cy: c.Cy},
		Backdrop: render.Backdrop{Depth: 2, LeafLength: 30}, Things: o.things, Noise: 2, Seed: o.Uint64(),
	}.Render()
	for i := range picture.Depth {
		if picture.Depth[i] *= float32(1 + 0.005*o.NormFloat64()); o.IntN(50) == 0 {
			picture.Depth[i] = 0
		}
	}
	for n := 0; holes && n < 20; n++ {
		on := picture.Fruit[n%len(picture.Fruit)]
		x, y, half := int(on.X+on.Radius*o.between(-1, 1)), int(on.Y+on.Radius*o.between(-1, 1)), min(8, int(on.Radius/4))
		for row := max(0, y-half); row <= min(c.Height-1, y+half); row++ {
			for column := max(0, x-half); column <= min(c.Width-1, x+half); column++ {
				picture.Depth[row*c.Width+column] = 0
			}
		}
	}
	return Frame{Image: picture.Image, Calibration: c, Depth: locatetest.Depth(picture.Depth, c.Width, c.Height)}, picture.Fruit
}

// found returns the index of the fruit whose circle best matches a true one, or -1.
func found(fruits []fruit.Fruit, truth geom.Circle) int {
	best, most := -1, 0.5
	for i := range fruits {
		if iou := truth.IoU(fruits[i].Circle); iou > most {
			best, most = i, iou
		}
	}
	return best
}

func quantile(p float64, values []float64) float64 {
	return stat.Quantile(p, stat.Empirical, slices.Sorted(slices.Values(values)), nil)
}

// scattered returns fruit all over the frame at 0.3 to 1.5 m, most of it partly behind a leaf or a fruit.
func scattered(seed int) *orchard {
	o, c := &orchard{Rand: rand.New(rand.NewPCG(1, uint64(seed)))}, locatetest.Camera()
	for range 6 {
		ray, _ := c.Ray(o.between(0, 639), o.between(0, 479))
		s := geom.Sphere{Centre: ray.Unit().Scale(o.between(0.3, 1.5)), Radius: o.between(0.03, 0.045)}
		if !o.hang(s, render.Variety(o.IntN(3))) {
			continue
		}
		circle, _ := c.Circle(s)
		angle := o.between(0, 2*math.Pi)
		sin, cos := math.Sincos(angle)
		switch aside := o.between(0.7, 1.5); o.IntN(4) {
		case 0:
			ray, _ = c.Ray(circle.X+aside*circle.Radius*cos, circle.Y+aside*circle.Radius*sin)
			o.hang(geom.Sphere{Centre: ray.Unit().Scale(s.Centre.Norm() + 0.09), Radius: s.Radius}, render.Red)
		case 1, 2:
			o.things = append(o.things, render.Leaf{
				X: circle.X + aside*circle.Radius*cos, Y: circle.Y + aside*circle.Radius*sin, Angle: angle + math.Pi/2,
				Length: 3.2 * circle.Radius, Width: 1.7 * circle.Radius, Depth: s.Centre.Z - s.Radius - o.between(0.005, 0.1), Seed: o.Uint64(),
			})
		}
	}
	return o
}

func TestRenderedCentresDiametersAndCovariance(t *testing.T) {
	e := newEngine(t, nil)
	type sample struct{ centre, diameter, inside3, inside4 float64 }
	groups, wanted := map[string][]sample{}, 0
	within := func(off geom.Vec4, covariance geom.Mat4, dimensions float64) float64 {
		if inverse, _ := covariance.Inverse(); off.Dot(inverse.Apply(off)) > (distuv.ChiSquared{K: dimensions}).Quantile(0.95) {
			return 0
		}
		return 100
	}
	for seed := range *scenes {
		o := scattered(seed)
		f, truths := o.film(true)
		fruits := process(t, e, f)
		for n, truth := range truths {
			if truth.VisibleFraction < 0.5 {
				continue
			}
			wanted++
			i, want := found(fruits, truth.Circle), o.spheres[n]
			if i < 0 || fruits[i].Position == nil {
				continue
			}
			off, covariance := fruits[i].Sphere().Vec4().Plus(-1, want.Vec4()), fruits[i].Uncertainty()
			ofCentre := covariance.Through(geom.Diagonal(geom.Vec4{1, 1, 1})).Plus(1, geom.Diagonal(geom.Vec4{3: 1}))
			s := sample{1000 * off.Sphere().Centre.Norm(), 1000 * math.Abs(off[3]), within(geom.Vec4{off[0], off[1], off[2]}, ofCentre, 3), within(off, covariance, 4)}
			for name, is := range map[string]bool{
				"all": true, "in the pick order": fruits[i].PickOrder > 0, "a quarter to a half hidden": truth.VisibleFraction < 0.75,
				"over 20 degrees off the axis": want.Centre.Unit().Z < math.Cos(20*math.Pi/180), "beyond 1 m": want.Centre.Norm() > 1,
			} {
				if is {
					groups[name] = append(groups[name], s)
				}
			}
		}
	}
	if located := len(groups["all"]); 10*located < 9*wanted {
		t.Errorf("only %d of %d fruit were located", located, wanted)
	}
	for name, samples := range groups {
		var centre, diameter, inside3, inside4 []float64
		for _, s := range samples {
			centre, diameter, inside3, inside4 = append(centre, s.centre), append(diameter, s.diameter), append(inside3, s.inside3), append(inside4, s.inside4)
		}
		covered := stat.Mean(inside3, nil)
		t.Logf("%s (%d of %d): centre %.2f mm (90th percentile %.2f, worst %.1f), diameter %.2f mm (%.2f); in the 95%% region %.1f%%, with diameter %.1f%%",
			name, len(samples), wanted, quantile(0.5, centre), quantile(0.9, centre), slices.Max(centre), quantile(0.5, diameter), quantile(0.9, diameter), covered, stat.Mean(inside4, nil))
		tooWide := covered > 99 && len(samples) >= 500 // Fewer cannot tell 99% from 97%: run with -scenes 100.
		if quantile(0.5, centre) > 3 || quantile(0.5, diameter) > 2 || name == "all" && (covered < 90 || tooWide) {
			t.Errorf("%s: want medians within 3 and 2 mm, and 90 to 99%% in the region", name)
		}
	}
}

func TestRealDiametersAgainstTheCaliper(t *testing.T) {
	const folder = "../../../shared/data/rgbd"
	text, err := os.ReadFile(filepath.Join(folder, "caliper.json"))
	if err != nil {
		t.Skipf("the caliper set is not here: %v", err)
	}
	var frames map[string]struct {
		Apples []struct {
			Box      [4]float64
			Diameter float64 `json:"diameter_mm"`
			Occluded bool
		}
	}
	if err := json.Unmarshal(text, &frames); err != nil {
		t.Fatal(err)
	}
	e := newEngine(t, nil)
	type reading struct{ got, stddev, want float64 }
	readings, labelled := map[bool][]reading{}, map[bool]int{} // By whether the apple is occluded.
	uncertain := 0
	approaches := map[fruit.ApproachStatus]int{}
	for name, labels := range frames {
		fruits := process(t, e, readRGBD(t, folder, name))
		for _, apple := range labels.Apples {
			labelled[apple.Occluded]++
			b := apple.Box
			i := found(fruits, geom.Circle{X: (b[0] + b[2]) / 2, Y: (b[1] + b[3]) / 2, Radius: (b[2] - b[0] + b[3] - b[1]) / 4})
			if i >= 0 && fruits[i].Position != nil {
				f := fruits[i]
				readings[apple.Occluded] = append(readings[apple.Occluded], reading{1000 * f.Diameter, 1000 * math.Sqrt(f.Uncertainty()[3][3]), apple.Diameter})
				approaches[f.ApproachStatus]++
				if f.HeldBack == fruit.ForUncertain {
					uncertain++
				}
			}
		}
	}
	judge := func(occluded bool, scale float64) (meanError float64, stddevs []float64, withinTwoStddevs int) {
		for _, r := range readings[occluded] {
			off := math.Abs(scale*r.got - r.want)
			meanError += off / float64(len(readings[occluded]))
			stddevs = append(stddevs, r.stddev)
			if off < 2*r.stddev {
				withinTwoStddevs++
			}
		}
		return meanError, stddevs, withinTwoStddevs
	}
	// The focal length is known only to a tenth, so one common scale is allowed.
	best, bestScale := math.Inf(1), 0.0
	for scale := 0.9; scale <= 1.1; scale += 0.001 {
		if mean, _, _ := judge(false, scale); mean < best {
			best, bestScale = mean, scale
		}
	}
	for _, occluded := range []bool{false, true} {
		mean, stddevs, within := judge(occluded, bestScale)
		t.Logf("occluded %t: %d of %d measured; mean error %.2f mm at a scale of %.3f; median stated deviation %.1f mm, and %d within two",
			occluded, len(readings[occluded]), labelled[occluded], mean, bestScale, quantile(0.5, stddevs), within)
		if 4*within < 3*len(readings[occluded]) {
			t.Errorf("occluded %t: want three in four within two stated deviations", occluded)
		}
	}
	t.Logf("%d held back as uncertain; approaches: %v", uncertain, approaches)
	if 10*len(readings[false]) < 9*labelled[false] || best > 3 {
		t.Error("want 90% of unoccluded apples measured, within 3 mm")
	}
}

func readRGBD(t *testing.T, folder, name string) Frame {
	t.Helper()
	picture, err := frame.ReadPhoto(filepath.Join(folder, "images", name+".jpg"))
	if err != nil {
		t.Fatal(err)
	}
	png, err := os.ReadFile(filepath.Join(folder, "depth", name+".png"))
	if err != nil {
		t.Fatal(err)
	}
	counts, err := new(frame.Decoder).Grey(png)
	if err != nil {
		t.Fatal(err)
	}
	return Frame{
		Image:       picture,
		Calibration: &camera.Calibration{Width: picture.Width, Height: picture.Height, Fx: 1040, Fy: 1040, Cx: 957.7, Cy: 550.8},
		Depth:       &camera.Depth{Data: counts.Data, Width: counts.Width, Height: counts.Height, Stride: counts.Step, Unit: 0.001},
	}
}
