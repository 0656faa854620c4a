package engine

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/locate/locatetest"
	"orchard/apple_detector/render"
	"orchard/apple_detector/settings"
)

// cluster hangs fruit about a point, each within a gap of an earlier one and
// seen at least its radius from all of them. It returns their indices.
func (o *orchard) cluster(at geom.Vec, count int, smallest, largest, gap float64, variety render.Variety) (members []int) {
	for len(members) < count {
		s := geom.Sphere{Centre: at, Radius: o.between(smallest, largest) / 2}
		if len(members) > 0 {
			beside := o.spheres[members[o.IntN(len(members))]]
			way := geom.Vec{X: o.NormFloat64(), Y: o.NormFloat64(), Z: o.NormFloat64()}.Unit()
			s.Centre = beside.Centre.Add(way.Scale(beside.Radius + s.Radius + o.between(0, gap)))
		}
		lost := slices.ContainsFunc(o.spheres, func(other geom.Sphere) bool {
			return other.Centre.Cross(s.Centre.Unit()).Norm() < 1.15*max(s.Radius, other.Radius)
		})
		if !lost && (len(members) == 0 || s.Centre.Sub(at).Norm() < 1.6*largest) && o.hang(s, variety) {
			members = append(members, len(o.spheres)-1)
		}
	}
	return members
}

// rod is a straight branch across the view, at one depth.
type rod struct {
	from, to geom.Vec
	radius   float64
}

// branch adds a rod near a point, which pierces no fruit.
func (o *orchard) branch(near geom.Vec) rod {
	c := locatetest.Camera()
	through := near.Add(geom.Vec{X: o.between(-0.12, 0.12), Y: o.between(-0.12, 0.12), Z: o.between(-0.15, 0)})
	sin, cos := math.Sincos(o.between(0, math.Pi))
	r := rod{through.Add(geom.Vec{X: cos, Y: sin}), through.Sub(geom.Vec{X: cos, Y: sin}), o.between(0.003, 0.01)}
	if slices.ContainsFunc(o.spheres, func(s geom.Sphere) bool {
		return s.Centre.Sub(through).Cross(geom.Vec{X: cos, Y: sin}).Norm() < s.Radius+r.radius
	}) {
		return o.branch(near)
	}
	drawn := render.Branch{Radius: r.radius * c.Fx / through.Z, Depth: through.Z}
	for _, end := range []geom.Vec{r.from, r.to} {
		x, y := c.Project(end)
		drawn.Path = append(drawn.Path, geom.Pixel{X: float32(x), Y: float32(y)})
	}
	o.things = append(o.things, drawn)
	return r
}

// crosses says whether the rod's axis enters a fruit's corridor.
func (r rod) crosses(f fruit.Fruit, s settings.Plan) bool {
	for t := 0.0; t <= 1; t += 0.0005 {
		p := f.PreGrasp.Inverse().Apply(r.from.Add(r.to.Sub(r.from).Scale(t)))
		if p.Z > 0 && p.Z < s.ApproachLength && math.Hypot(p.X, p.Y) < s.GripperWidth/2 {
			return true
		}
	}
	return false
}

func TestRipeClustersArePickedFromTheFrontAndPastBranches(t *testing.T) {
	e, s := newEngine(t, nil), settings.Default().Plan
	var all, ordered, behind, tilted int
	for seed := range *scenes {
		o := &orchard{Rand: rand.New(rand.NewPCG(2, uint64(seed)))}
		for _, x := range []float64{-0.2, 0.2} {
			o.cluster(geom.Vec{X: x, Y: o.between(-0.1, 0.1), Z: o.between(0.7, 1.1)}, 2+o.IntN(3), 0.065, 0.085, 0.02, render.Red)
		}
		rods := []rod{o.branch(o.spheres[0].Centre), o.branch(o.spheres[len(o.spheres)-1].Centre)}
		f, truths := o.film(false)
		fruits := process(t, e, f)
		all += len(truths)
		for m, truth := range truths {
			i := found(fruits, truth.Circle)
			if i < 0 || fruits[i].PickOrder == 0 {
				continue
			}
			for _, n := range truth.HiddenBy {
				if o.spheres[n].Centre.Norm() > o.spheres[m].Centre.Norm() {
					continue // The renderer stacks by Z, which is wrong for some fruit that hang side by side.
				}
				behind++
				if j := found(fruits, truths[n].Circle); j < 0 || fruits[j].PickOrder == 0 || fruits[j].PickOrder > fruits[i].PickOrder {
					t.Errorf("scene %d: the fruit at %v goes before the one at %v, which hides it", seed, truth.Circle, truths[n].Circle)
				}
			}
		}
		for _, f := range fruits {
			if f.PickOrder > 0 {
				ordered++
			}
			if f.Approach != nil && f.Approach.Dot(f.Position.Unit()) < 0.99 {
				tilted++
			}
			if f.Approach != nil && slices.ContainsFunc(rods, func(r rod) bool { return r.crosses(f, s) }) {
				t.Errorf("scene %d: the approach %v to %v crosses a branch of %v", seed, f.Approach, f.Position, rods)
			}
		}
	}
	t.Logf("%d of %d fruit were ordered, %d times behind another; %d approaches were tilted", ordered, all, behind, tilted)
	if 5*ordered < all || behind == 0 || tilted == 0 {
		t.Error("too few fruit were ordered for this to show anything")
	}
}

func TestFruitletClustersAndTheirLargest(t *testing.T) {
	// An 8 mm fruitlet at 0.3 m is 8 pixels in radius, which is under the default least.
	e := newEngine(t, func(s *settings.Settings) { s.Pipeline, s.MinRadius = settings.PipelineYoung, 6 })
	var clusters, whole, largestRight, tied int
	for seed := range *scenes {
		o := &orchard{Rand: rand.New(rand.NewPCG(3, uint64(seed)))}
		var groups [][]int
		for _, x := range []float64{-0.085, 0.085} {
			groups = append(groups, o.cluster(geom.Vec{X: x, Y: o.between(-0.05, 0.05), Z: 0.3}, 3+o.IntN(3), 0.008, 0.025, 0.012, render.Fruitlet))
		}
		f, truths := o.film(false)
		fruits := process(t, e, f)
		for _, members := range groups {
			clusters++
			slices.SortFunc(members, func(a, b int) int { return cmp.Compare(o.spheres[b].Radius, o.spheres[a].Radius) })
			i := found(fruits, truths[members[0]].Circle)
			if i < 0 || fruits[i].Cluster == 0 {
				continue
			}
			king := fruits[i]
			apart := slices.ContainsFunc(members, func(n int) bool {
				j := found(fruits, truths[n].Circle)
				return j < 0 || fruits[j].Cluster != king.Cluster
			})
			if said := slices.DeleteFunc(slices.Clone(fruits), func(f fruit.Fruit) bool { return f.Cluster != king.Cluster }); !apart && len(said) == len(members) {
				whole++
			}
			if king.SizeRank == 1 {
				largestRight++
			}
			if king.SizeTied {
				tied++
			}
		}
	}
	t.Logf("of %d clusters, %d had exactly their members and %d the right largest, %d of those in a tie", clusters, whole, largestRight, tied)
	if 10*whole < 9*clusters || 10*largestRight < 9*clusters || 2*tied > clusters {
		t.Error("want 90% of each, and ties in under half")
	}
}
