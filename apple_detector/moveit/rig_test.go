package moveit

import (
	"context"
	"errors"
	"maps"
	"slices"
	"testing"
	"time"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/locate/locatetest"
	"orchard/apple_detector/ros/msgs"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/track"
)

var (
	errLost = errors.New("lost")
	usual   = Options{Frame: "world", Tolerance: 0.003}
)

// rig is a tracker, its scene, and a server that can lose calls and be raced.
// The tests in test/node run the same code over ROS.
type rig struct {
	*Scene
	t     *testing.T
	stamp time.Duration

	world, attached                   map[string]msgs.CollisionObject
	diffs                             [][]msgs.CollisionObject
	loseReading, loseDiff, loseAnswer bool
	meanwhile                         func() // Runs between the reading and the diff.
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, world: map[string]msgs.CollisionObject{}, attached: map[string]msgs.CollisionObject{}}
	r.restart()
	return r
}

func (r *rig) restart() { r.Scene = New(new(track.Tracker), "/arm/eye") }

func (r *rig) Read(context.Context, uint32) (scene msgs.PlanningScene, err error) {
	if r.loseReading {
		return scene, errLost
	}
	for id := range r.world {
		scene.World.CollisionObjects = append(scene.World.CollisionObjects, msgs.CollisionObject{ID: id})
	}
	for _, object := range r.attached {
		scene.RobotState.AttachedCollisionObjects = append(scene.RobotState.AttachedCollisionObjects, msgs.AttachedCollisionObject{Object: object})
	}
	return scene, nil
}

func (r *rig) Apply(_ context.Context, diff msgs.PlanningScene) (bool, error) {
	if !diff.IsDiff || !diff.RobotState.IsDiff {
		r.t.Fatal("the message would replace the scene")
	}
	if r.meanwhile != nil {
		r.meanwhile()
		r.meanwhile = nil
	}
	if r.loseDiff {
		return false, errLost
	}
	r.diffs = append(r.diffs, diff.World.CollisionObjects)
	for _, object := range diff.World.CollisionObjects {
		if object.Operation == msgs.ObjectAdd {
			r.world[object.ID] = object
		} else if _, ok := r.world[object.ID]; ok {
			delete(r.world, object.ID)
		} else {
			r.t.Errorf("removing %q, which is not there", object.ID)
		}
	}
	if r.loseAnswer {
		return false, errLost
	}
	return true, nil
}

func (r *rig) attach(id string) {
	r.attached[id] = r.world[id]
	delete(r.world, id)
}

func (r *rig) detach(id string) {
	r.world[id] = r.attached[id]
	delete(r.attached, id)
}

// film shows apples at these distances from the middle of a row, for long enough to confirm them.
func (r *rig) film(xs ...float64) (fruits []fruit.Fruit) {
	var spheres []geom.Sphere
	for _, x := range xs {
		spheres = append(spheres, geom.Sphere{Centre: geom.Vec{X: x, Z: 1}, Radius: 0.04})
	}
	view := &camera.View{Calibration: locatetest.Camera(), Pose: geom.Identity()}
	for range 5 {
		r.stamp += time.Second / 30
		fruits = locatetest.Fruits(view.Calibration, spheres...)
		r.tracker.Update(fruits, track.Frame{Stamp: r.stamp, View: view, PositionFrame: "world"}, settings.Default().Track)
	}
	return fruits
}

// sync runs a round, and returns how many objects it changed.
func (r *rig) sync(o Options) int {
	r.t.Helper()
	r.diffs = nil
	if err := r.Sync(r.t.Context(), r, o); err != nil && !errors.Is(err, errLost) {
		r.t.Fatal(err)
	}
	if len(r.diffs) > 1 {
		r.t.Fatalf("a round sent %d diffs", len(r.diffs))
	}
	return len(slices.Concat(r.diffs...))
}

// miss runs a round in which the server is silent.
func (r *rig) miss() {
	r.loseReading = true
	r.sync(usual)
	r.loseReading = false
}

func (r *rig) reserve(id uint64) track.Object {
	r.t.Helper()
	object, err := r.Reserve(id)
	if err != nil {
		r.t.Fatal(err)
	}
	return object
}

func (r *rig) wantWorld(want ...string) {
	r.t.Helper()
	if got := slices.Sorted(maps.Keys(r.world)); !slices.Equal(got, want) {
		r.t.Fatalf("the world has %q, want %q", got, want)
	}
}
