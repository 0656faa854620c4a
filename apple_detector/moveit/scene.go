// Package moveit keeps MoveIt's planning scene in step with the tracker's fruit,
// and says how to grasp them.
//
// Each round reads what the scene has and sends one diff for what differs. So
// nothing depends on a call having worked, and either side may restart.
package moveit

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/ros/msgs"
	"orchard/apple_detector/track"
)

// Server is move_group.
type Server interface {
	Read(ctx context.Context, components uint32) (msgs.PlanningScene, error)
	Apply(ctx context.Context, diff msgs.PlanningScene) (success bool, err error)
}

// Options say what the scene should have.
type Options struct {
	Frame              string // Empty for none of our objects but the reserved ones.
	Tolerance, Padding float64
}

// Scene is our part of the planning scene. It is safe for concurrent use, with one Sync at a time.
type Scene struct {
	tracker *track.Tracker
	names   names

	mu         sync.Mutex
	sent       map[uint64]sent
	approaches map[uint64]approach
	inherited  inherited
	met        bool // The scene has been read.
	silent     bool // The last reading failed.
}

// sent is a fruit as the scene was last given it.
type sent struct {
	track.Object
	padding float64
	claimed bool // A picker has had it since, and may have moved or removed it.
	taken   bool // The robot has held it.
}

// New returns the scene of a node, given its full name.
func New(tracker *track.Tracker, node string) *Scene {
	return &Scene{
		tracker: tracker, names: namesOf(node),
		sent: map[uint64]sent{}, approaches: map[uint64]approach{}, inherited: inherited{twins: map[uint64]uint64{}},
	}
}

// Reserve claims a fruit, and returns it as it stays in the planning scene. No
// diff that is made afterwards changes it.
func (s *Scene) Reserve(id uint64) (track.Object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	object, err := s.tracker.Reserve(id)
	if err != nil {
		return object, err
	}
	if s.silent { // What was last sent may be long out of date.
		delete(s.sent, id)
	} else if last, ok := s.sent[id]; ok {
		last.claimed = true
		s.sent[id] = last
	}
	return s.asSent(object), nil
}

// asSent returns a fruit with the place that the scene has for it.
func (s *Scene) asSent(object track.Object) track.Object {
	if last, ok := s.sent[object.ID]; ok {
		object.Frame, object.Sphere = last.Frame, last.Sphere
	}
	return object
}

// Sync runs one round. It sends nothing if the scene is as it should be.
func (s *Scene) Sync(ctx context.Context, server Server, o Options) error {
	// Names alone are read, since others' meshes may be large.
	scene, err := server.Read(ctx, msgs.SceneObjectNames|msgs.SceneAttachedObjects)
	if err != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.silent = true
		return err
	}
	changes, err := s.compare(scene, o)
	if len(changes) == 0 {
		return err
	}
	// Without both flags, MoveIt would drop everyone's objects and what the robot holds.
	diff := msgs.PlanningScene{IsDiff: true, RobotState: msgs.RobotState{IsDiff: true}}
	diff.World.CollisionObjects = changes
	success, err := server.Apply(ctx, diff)
	if err == nil && !success {
		err = fmt.Errorf("move_group refused a change, and its log says why; it must know the frame %q", o.Frame)
	}
	if err != nil {
		s.doubt(changes)
	}
	return err
}

// Empty says whether the last round left no object of ours, not even a reserved one.
func (s *Scene) Empty() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.sent) == 0
}

// doubt forgets that changes were sent, since they may not have been made.
func (s *Scene) doubt(changes []msgs.CollisionObject) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, object := range changes {
		if id, _ := s.names.fruit(object.ID); object.Operation == msgs.ObjectAdd {
			delete(s.sent, id)
		}
	}
}

// meet takes in what a restart of either side has left.
func (s *Scene) meet(world map[uint64]bool, attached map[uint64]msgs.CollisionObject) {
	if !s.met {
		s.inherited.highest = slices.Max(slices.AppendSeq(slices.AppendSeq([]uint64{0}, maps.Keys(world)), maps.Keys(attached)))
		s.tracker.Avoid(s.inherited.highest)
	}
	// Silence alone is no restart: move_group may not answer while it plans.
	if s.silent && len(world) == 0 {
		maps.DeleteFunc(s.sent, func(_ uint64, last sent) bool { return !last.taken })
	}
	s.met, s.silent = true, false
}

// compare returns the changes that a scene needs, and counts them as sent.
func (s *Scene) compare(scene msgs.PlanningScene, o Options) ([]msgs.CollisionObject, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	world, attached := s.ours(scene)
	s.meet(world, attached)
	s.tracker.Hold(s.inherited.held(attached))
	if err := s.inherited.unplaced(); err != nil && o.Frame != "" {
		return nil, err
	}

	var changes []msgs.CollisionObject
	kept := map[uint64]sent{}
	for _, object := range s.tracker.Scene() {
		last, known := s.sent[object.ID]
		next, wanted := sent{Object: object, padding: o.Padding}, object.Frame == o.Frame
		if !known {
			last = next
		}
		present, add := world[object.ID], false
		switch {
		case object.State == fruit.Held:
			// It is not in the world, unless our ADD crossed with the attach. That twin goes.
			last.claimed, last.taken = true, true
			kept[object.ID] = last
			continue
		case object.State == fruit.Reserved:
			// If it was sent and has gone, its picker took it out.
			last.claimed, add = true, wanted && !known && !present
		case !wanted:
			continue
		case !known || !present || last.claimed || last.differs(next, o.Tolerance):
			last, add = next, true
		}
		if add {
			changes = append(changes, s.sphere(last))
		}
		kept[object.ID] = last
		delete(world, object.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(world)) {
		changes = append(changes, s.operation(msgs.ObjectRemove, id))
	}
	s.sent = kept
	return changes, nil
}

// ours returns our objects in a scene's world, and those that its robot holds.
func (s *Scene) ours(scene msgs.PlanningScene) (world map[uint64]bool, attached map[uint64]msgs.CollisionObject) {
	world, attached = map[uint64]bool{}, map[uint64]msgs.CollisionObject{}
	for _, object := range scene.World.CollisionObjects {
		if id, ok := s.names.fruit(object.ID); ok {
			world[id] = true
		}
	}
	for _, body := range scene.RobotState.AttachedCollisionObjects {
		if id, ok := s.names.fruit(body.Object.ID); ok {
			attached[id] = body.Object
		}
	}
	return world, attached
}

// differs says whether any point of the surface has moved by more than the tolerance.
func (a sent) differs(b sent, tolerance float64) bool {
	growth := b.Radius - a.Radius
	return a.Frame != b.Frame || a.padding != b.padding || b.Centre.Sub(a.Centre).Norm()+max(growth, -growth) > tolerance
}
