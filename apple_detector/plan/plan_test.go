package plan

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/locate/locatetest"
	"orchard/apple_detector/settings"
)

var apple = locatetest.Apple

func scene(edit locatetest.Edit, spheres ...geom.Sphere) ([]fruit.Fruit, *camera.View) {
	c := locatetest.Camera()
	return locatetest.Fruits(c, spheres...), locatetest.View(c, 1.5, edit, spheres...)
}

// upright returns a strip of a depth between two columns.
func upright(left, right int, depth float64) locatetest.Edit {
	return func(x, _ int, z float64) float64 {
		if x >= left && x <= right {
			return depth
		}
		return z
	}
}

func TestALoneFruitIsApproachedAlongTheLineOfSight(t *testing.T) {
	fruits, view := scene(nil, apple(0, 0, 1))
	// The camera is a metre up, and looks along the world's x.
	view.Pose = geom.Pose{Position: geom.Vec{Z: 1}, Orientation: geom.Quaternion{X: -0.5, Y: 0.5, Z: -0.5, W: 0.5}}
	*fruits[0].Position = geom.Vec{X: 1, Z: 1}
	Fruits(fruits, view, settings.Default().Plan)
	f := fruits[0]
	if f.PickOrder != 1 || f.HeldBack != "" || f.ApproachStatus != fruit.Clear {
		t.Fatalf("order %d, held back %q, approach %s", f.PickOrder, f.HeldBack, f.ApproachStatus)
	}
	for i, pair := range [][2]geom.Vec{
		{*f.Approach, {X: 1}},
		{f.PreGrasp.Position, {X: 0.88, Z: 1}},
		{f.Grasp.Position, {X: 1, Z: 1}},
		{f.Grasp.Orientation.Rotate(geom.Vec{Z: 1}), {X: 1}},
		{f.Grasp.Orientation.Rotate(geom.Vec{Y: 1}), {Z: -1}},
	} {
		if pair[0].Sub(pair[1]).Norm() > 1e-9 {
			t.Errorf("%d: got %v, want %v", i, pair[0], pair[1])
		}
	}
}

func TestCorridorsAgainstDepth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, test := range []struct {
		name   string
		edit   locatetest.Edit
		want   fruit.ApproachStatus
		tilted bool
	}{
		{"a twig behind", upright(345, 348, 1.05), fruit.Clear, false},
		{"a twig beside and before", upright(346, 349, 0.92), fruit.Clear, true},
		{"a twig across the fruit", upright(318, 321, 0.93), fruit.Blocked, false},
		{"no depth beside", upright(346, 400, 0), fruit.Clear, true},
		{"no depth around", func(_, _ int, z float64) float64 { return z * (1 - math.Floor(z/1.5)) }, fruit.Unknown, false},
		{"a branch near the camera hides the way", upright(312, 327, 0.4), fruit.Unknown, false},
		{"noise and speckle", func(_, _ int, z float64) float64 {
			return z * (1 + 0.005*random.NormFloat64()) * min(1, float64(random.IntN(20)))
		}, fruit.Clear, false},
	} {
		fruits, view := scene(test.edit, apple(0, 0, 1))
		Fruits(fruits, view, settings.Default().Plan)
		f := fruits[0]
		if isClear := test.want == fruit.Clear; f.ApproachStatus != test.want || isClear != (f.Grasp != nil) || (test.want == fruit.Blocked) != (f.PickOrder == 0) {
			t.Errorf("%s: got %s with order %d, want %s", test.name, f.ApproachStatus, f.PickOrder, test.want)
		} else if isClear && test.tilted != (f.Approach.X > 0.1) {
			t.Errorf("%s: the approach is %v", test.name, f.Approach)
		}
	}
}

func TestWhatTheMaskOrTheImagesEdgeHidesIsUnknown(t *testing.T) {
	fruits, view := scene(nil, apple(0, 0.1, 1), apple(0.53, 0, 1))
	fruits[0].VisibleFraction, fruits[1].VisibleFraction = 0.6, 0.6
	view.Mask = camera.NewMask([]float64{0, 0.63, 1, 1}, 640, 480)
	Fruits(fruits, view, settings.Default().Plan)
	for _, f := range fruits {
		if f.ApproachStatus != fruit.Unknown {
			t.Errorf("the fruit at %v is %s", f.Position, f.ApproachStatus)
		}
	}
}

func TestTouchingFruitIsApproachedFromItsFreeSide(t *testing.T) {
	fruits, view := scene(nil, apple(-0.04, 0, 0.8), apple(0.04, 0, 0.8), apple(0.2, 0, 0.8))
	Fruits(fruits, view, settings.Default().Plan)
	if !slices.Equal(fruits[0].Touching, []uint32{1}) || !slices.Equal(fruits[1].Touching, []uint32{0}) || len(fruits[2].Touching) > 0 {
		t.Errorf("touching: %v, %v, %v", fruits[0].Touching, fruits[1].Touching, fruits[2].Touching)
	}
	if left, right := fruits[0].Approach, fruits[1].Approach; left == nil || right == nil || left.X < 0.2 || right.X > -0.2 {
		t.Errorf("approaches: %v and %v", left, right)
	}
}

func TestTheFrontFruitGoesFirstWhateverTheOutlinesSuggested(t *testing.T) {
	for _, frontState := range []fruit.State{fruit.Confirmed, fruit.Failed} {
		fruits, view := scene(nil, apple(0.088, 0, 1), apple(0, 0, 0.7))
		fruits[1].HiddenBy, fruits[1].State = []uint32{0}, frontState
		Fruits(fruits, view, settings.Default().Plan)
		back, front := fruits[0], fruits[1]
		if len(front.HiddenBy) > 0 || !slices.Equal(back.HiddenBy, []uint32{1}) {
			t.Errorf("hidden by: front %v, back %v", front.HiddenBy, back.HiddenBy)
		}
		if frontState == fruit.Confirmed && (front.PickOrder != 1 || back.PickOrder != 2) ||
			frontState == fruit.Failed && (front.HeldBack != fruit.ForState || back.HeldBack != fruit.ForHidden) {
			t.Errorf("%s in front: order %d and %d, held back %q and %q", frontState, front.PickOrder, back.PickOrder, front.HeldBack, back.HeldBack)
		}
	}
}

func TestAClearApproachGoesBeforeAnUnknownOne(t *testing.T) {
	fruits, view := scene(upright(280, 360, 0), apple(0, 0, 0.7), apple(0.3, 0, 1))
	fruits[0].VisibleFraction = 0.9
	if Fruits(fruits, view, settings.Default().Plan); fruits[0].PickOrder != 2 || fruits[1].PickOrder != 1 {
		t.Errorf("got the order %d, %d", fruits[0].PickOrder, fruits[1].PickOrder)
	}
}

func TestLimitsHoldFruitBack(t *testing.T) {
	for want, change := range map[fruit.HeldBack]func(*settings.Plan, *fruit.Fruit){
		fruit.ForRange:     func(s *settings.Plan, _ *fruit.Fruit) { s.MaxRange = 0.9 },
		fruit.ForWorkspace: func(s *settings.Plan, _ *fruit.Fruit) { s.Workspace = []float64{-1, 0.1, 0, 1, 1, 2} },
		fruit.ForDiameter:  func(s *settings.Plan, _ *fruit.Fruit) { s.MinDiameter = 0.085 },
		fruit.ForColour: func(s *settings.Plan, f *fruit.Fruit) {
			s.MinRedness, f.Colour = 0.1, fruit.Colour{R: 0.5, G: 0.6, A: 1}
		},
		fruit.ForUncertain:  func(_ *settings.Plan, f *fruit.Fruit) { f.Covariance[10] = 0.02 * 0.02 },
		fruit.ForHidden:     func(_ *settings.Plan, f *fruit.Fruit) { f.VisibleFraction = 0.3 },
		fruit.ForState:      func(_ *settings.Plan, f *fruit.Fruit) { f.State = fruit.Tentative },
		fruit.ForNoPosition: func(_ *settings.Plan, f *fruit.Fruit) { f.PositionStatus = fruit.StatedDiameter },
	} {
		fruits, view := scene(nil, apple(0, 0, 1))
		s := settings.Default().Plan
		change(&s, &fruits[0])
		if Fruits(fruits, view, s); fruits[0].HeldBack != want || fruits[0].PickOrder != 0 {
			t.Errorf("got %q with order %d, want %q", fruits[0].HeldBack, fruits[0].PickOrder, want)
		}
	}
}

func TestClustersChainAndSizesTie(t *testing.T) {
	fruitlet := func(x, diameter float64) geom.Sphere {
		return geom.Sphere{Centre: geom.Vec{X: x, Z: 0.3}, Radius: diameter / 2}
	}
	fruits, view := scene(nil, fruitlet(-0.06, 0.012), fruitlet(-0.03, 0.02), fruitlet(0, 0.0197), fruitlet(0.08, 0.01))
	Fruits(fruits, view, settings.Default().Plan)
	for i, want := range []struct {
		cluster, rank uint32
		tied          bool
	}{{1, 3, false}, {1, 1, true}, {1, 1, true}, {2, 1, false}} {
		if f := fruits[i]; f.Cluster != want.cluster || f.SizeRank != want.rank || f.SizeTied != want.tied {
			t.Errorf("fruit %d: cluster %d, rank %d, tied %t; want %v", i, f.Cluster, f.SizeRank, f.SizeTied, want)
		}
	}
}

func TestCrossingAgreesWithMeets(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 20000 {
		c := corridor{geom.Vec{X: 0.1, Z: 0.5}, geom.Vec{X: r.Float64() - 0.5, Y: r.Float64() - 0.5, Z: 0.6}.Unit(), 0.12, 0.05}
		p := c.end.Add(geom.Vec{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64()}.Scale(0.05))
		ray, w := p.Scale(1/p.Z), c.window()
		near, far, ok := c.crossing(ray)
		crosses := ok && p.Z > near && p.Z < far && ray.X > w.left && ray.X < w.right && ray.Y > w.top && ray.Y < w.bottom && p.Z < w.far
		if crosses != c.meets(geom.Sphere{Centre: p}) {
			t.Fatalf("%v and %v: crosses is %t", c, p, crosses)
		}
	}
}
