package moveit

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/ros/msgs"
)

func TestOnlyOurOwnNamesAreOurs(t *testing.T) {
	n := namesOf("/arm/eye")
	if id, ok := n.fruit("arm.eye.17"); !ok || id != 17 {
		t.Errorf("got %d, %v", id, ok)
	}
	for _, name := range []string{"", "17", "arm.eye.", "eye.17", "left.arm.eye.17", "arm.eye.017", "arm.eye.+1", "arm.eye.b.1", "arm.eye.18446744073709551615"} {
		if _, ok := n.fruit(name); ok {
			t.Errorf("%q is taken for ours", name)
		}
	}
}

func FuzzNames(f *testing.F) {
	f.Add("arm.eye.17")
	f.Fuzz(func(t *testing.T, name string) {
		_, left := namesOf("/arm/eye").fruit(name)
		if _, right := namesOf("/arm").fruit(name); left && right {
			t.Errorf("two nodes claim %q", name)
		}
	})
}

func TestOnlyRealChangeIsSent(t *testing.T) {
	r := newRig(t)
	for i, step := range []struct {
		x       float64
		padding float64
		want    int
	}{{0, 0, 2}, {0, 0, 0}, {0.002, 0, 0}, {0.004, 0, 1}, {0.004, 0.01, 2}} {
		r.film(step.x, 0.2)
		o := usual
		o.Padding = step.padding
		if got := r.sync(o); got != step.want {
			t.Errorf("step %d sent %d objects, want %d", i, got, step.want)
		}
	}
	if got := r.world["arm.eye.1"]; got.Pose.Position.X != 0.004 || got.Primitives[0].Dimensions[0] != 0.05 {
		t.Errorf("got %+v", got)
	}
}

func TestAReservationGivesTheSphereThatTheSceneHas(t *testing.T) {
	r := newRig(t)
	r.film(0)
	r.sync(usual)
	r.film(0.01)
	if got := r.reserve(1).Centre; got != r.world["arm.eye.1"].Pose.Position || r.sync(usual) != 0 {
		t.Errorf("reserved at %v, with the scene %+v", got, r.world)
	}
}

func TestAReservedFruitIsPutInOnceButNotBack(t *testing.T) {
	r := newRig(t)
	r.film(0)
	r.reserve(1)
	r.sync(usual)
	r.wantWorld("arm.eye.1")
	clear(r.world) // As a picker does that cannot allow contact.
	r.sync(usual)
	r.wantWorld()
	if err := r.tracker.Report(1, fruit.Failed); err != nil {
		t.Fatal(err)
	}
	r.sync(usual)
	r.wantWorld("arm.eye.1")
}

func TestAHeldFruitIsNotPutBackOnTheTreeAfterARestart(t *testing.T) {
	r := newRig(t)
	r.film(0, 0.2)
	r.sync(usual)
	r.reserve(1)
	r.reserve(2)
	r.attach("arm.eye.1")
	r.sync(usual)
	r.miss()
	clear(r.world)
	clear(r.attached)
	r.sync(usual)
	r.wantWorld("arm.eye.2")
}

func TestABusyServerIsNotTakenForANewOne(t *testing.T) {
	r := newRig(t)
	r.film(0, 0.2)
	r.sync(usual)
	r.reserve(1)
	delete(r.world, "arm.eye.1")
	r.miss()
	if sent := r.sync(usual); sent != 0 {
		t.Errorf("%d objects were sent again", sent)
	}
}

func TestAnUpdateThatCrossesAnAttachIsUndone(t *testing.T) {
	r := newRig(t)
	r.film(0)
	r.sync(usual)
	r.film(0.01)
	r.meanwhile = func() { r.attach("arm.eye.1") }
	r.sync(usual)
	r.wantWorld("arm.eye.1")
	r.sync(usual)
	r.wantWorld()
}

// TestItConverges does things at random, with calls lost, and then wants one
// good round to leave the scene right.
func TestItConverges(t *testing.T) {
	for seed := range uint64(100) {
		random, r := rand.New(rand.NewPCG(seed, 0)), newRig(t)
		r.sync(usual)
		r.world["trellis"] = msgs.CollisionObject{ID: "trellis"}
		for range 30 {
			scene := r.tracker.Scene()
			switch action := random.IntN(10); {
			case action == 0:
				r.tracker.Clear()
			case action == 1:
				r.tracker.Freeze(random.IntN(2) == 0)
			case action == 2 && random.IntN(3) == 0:
				r.restart()
			case action == 3:
				if r.miss(); random.IntN(2) == 0 {
					r.world = map[string]msgs.CollisionObject{"trellis": r.world["trellis"]}
				}
			case action < 6 || len(scene) == 0:
				r.film([]float64{-0.2, 0.01 * random.Float64(), 0.2}[random.IntN(3):]...)
			default:
				r.meddle(scene[random.IntN(len(scene))].ID, action)
			}
			r.loseDiff, r.loseAnswer = random.IntN(4) == 0, random.IntN(4) == 0
			r.syncSparingTheReserved()
		}

		r.loseDiff, r.loseAnswer = false, false
		r.sync(usual)
		scene := r.tracker.Scene()
		if r.sync(usual) != 0 || len(r.world) != len(scene)+1 || r.world["trellis"].ID == "" {
			t.Fatalf("seed %d: the world is %v for %v", seed, r.world, scene)
		}
		for _, object := range scene {
			got, ok := r.world[r.names.of(object.ID)]
			if !ok || object.State != fruit.Reserved && got.Pose.Position.Sub(object.Centre).Norm() > usual.Tolerance {
				t.Fatalf("seed %d: the world has %+v for %+v", seed, got, object)
			}
		}
	}
}

// meddle does one of the things that a picker does; a refusal is as good as any.
func (r *rig) meddle(id uint64, action int) {
	name := r.names.of(id)
	switch action {
	case 6, 7:
		_, _ = r.Reserve(id)
	case 8:
		_ = r.tracker.Release(id)
	default:
		if _, ok := r.world[name]; ok {
			r.attach(name)
			r.sync(usual)
			r.detach(name)
			_ = r.tracker.Report(id, fruit.Picked)
		}
	}
}

func (r *rig) syncSparingTheReserved() {
	before := map[string]msgs.CollisionObject{}
	for _, object := range r.tracker.Scene() {
		if present, ok := r.world[r.names.of(object.ID)]; ok && object.State == fruit.Reserved {
			before[present.ID] = present
		}
	}
	r.sync(usual)
	for id, object := range before {
		if !reflect.DeepEqual(r.world[id], object) {
			r.t.Fatalf("the reserved %+v became %+v", object, r.world[id])
		}
	}
}
