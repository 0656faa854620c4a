package moveit

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/ros/msgs"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/track"
)

// approach is the way to a fruit, as of the last frame that showed it.
type approach struct {
	status fruit.ApproachStatus
	frame  string
	turn   geom.Quaternion // Its z is the direction.
	length float64
	score  float64
	order  uint32 // In the latest frame, if it is clear; else 0.
}

// See takes in the fruit of an image whose positions are in target_frame, which it names.
func (s *Scene) See(fruits []fruit.Fruit, frame string, locate Locator) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inherited.see(fruits, locate)

	for id, a := range s.approaches {
		a.order = 0
		s.approaches[id] = a
	}
	for _, f := range fruits {
		// The gripper soon stands in a reserved fruit's corridor.
		if f.State == fruit.Reserved && s.approaches[f.ID].status == fruit.Clear {
			continue
		}
		a := approach{status: f.ApproachStatus, frame: frame, score: f.Score}
		if a.status == fruit.Clear {
			a.order = f.PickOrder
			a.turn, a.length = f.Grasp.Orientation, f.Grasp.Position.Sub(f.PreGrasp.Position).Norm()
		}
		s.approaches[f.ID] = a
	}
	scene := s.tracker.Scene()
	maps.DeleteFunc(s.approaches, func(id uint64, _ approach) bool {
		_, ok := find(scene, id)
		return !ok
	})
}

func find(scene []track.Object, id uint64) (track.Object, bool) {
	i, ok := slices.BinarySearchFunc(scene, id, func(o track.Object, id uint64) int { return cmp.Compare(o.ID, id) })
	if !ok {
		return track.Object{}, false
	}
	return scene[i], true
}

// Grasps returns the candidates, best first, for the collision object of that
// id or, if it is empty, for the first fruit of the pick order with a clear approach.
func (s *Scene) Grasps(target string, gripper settings.Grasp) msgs.GraspPlanningResponse {
	s.mu.Lock()
	defer s.mu.Unlock()
	refuse := func(code int32, format string, values ...any) msgs.GraspPlanningResponse {
		return msgs.GraspPlanningResponse{ErrorCode: msgs.MoveItErrorCodes{Val: code, Message: fmt.Sprintf(format, values...), Source: "apple_detector"}}
	}
	scene := s.tracker.Scene()
	if target = cmp.Or(target, s.first(scene)); target == "" {
		return refuse(msgs.MoveItPlanningFailed, "no fruit is ready to pick; each one's held_back or approach_status says why")
	}
	id, ours := s.names.fruit(target)
	object, ok := find(scene, id)
	if !ours || !ok {
		return refuse(msgs.MoveItInvalidObjectName, "%q is no fruit of the scene, whose ids are as in %q", target, s.names.of(1))
	}
	object, way := s.asSent(object), s.approaches[id]
	switch {
	case object.State == fruit.Held:
		return refuse(msgs.MoveItPlanningFailed, "%s is already held", target)
	case way.frame != object.Frame:
		return refuse(msgs.MoveItPlanningFailed, "%s has not been seen in %q", target, object.Frame)
	case way.status != fruit.Clear:
		return refuse(msgs.MoveItPlanningFailed, "the approach to %s is %s", target, way.status)
	}
	return msgs.GraspPlanningResponse{Grasps: candidates(target, object, way, gripper), ErrorCode: msgs.MoveItErrorCodes{Val: msgs.MoveItSuccess}}
}

// first returns the object that is to be picked next, if any is.
func (s *Scene) first(scene []track.Object) (name string) {
	best := uint32(math.MaxUint32)
	for _, object := range scene {
		if order := s.approaches[object.ID].order; object.State == fruit.Confirmed && order > 0 && order < best {
			name, best = s.names.of(object.ID), order
		}
	}
	return name
}

// candidates turns the gripper about the approach. The corridor is round, so every turn is clear.
func candidates(name string, object track.Object, way approach, gripper settings.Grasp) []msgs.Grasp {
	header, forward := msgs.Header{FrameID: object.Frame}, way.turn.Rotate(geom.Vec{Z: 1})
	move := func(direction geom.Vec) msgs.GripperTranslation {
		return msgs.GripperTranslation{
			Direction:       msgs.Vector3Stamped{Header: header, Vector: direction},
			DesiredDistance: float32(way.length), MinDistance: float32(way.length / 2),
		}
	}
	link := offset(gripper.Offset).Inverse()
	grasps := make([]msgs.Grasp, gripper.Rolls)
	for i := range grasps {
		turns := float64((i+1)/2) / float64(gripper.Rolls) // None, then one step each way, and so on.
		roll := geom.Turn(geom.Vec{Z: 1}, 2*math.Pi*turns*float64(2*(i%2)-1))
		fingers := geom.Pose{Position: object.Centre, Orientation: way.turn.Mul(roll)}
		grasps[i] = msgs.Grasp{
			ID:                  fmt.Sprintf("%s:%d", name, i),
			PreGraspPosture:     posture(gripper, gripper.Open),
			GraspPosture:        posture(gripper, gripper.Closed),
			GraspPose:           msgs.PoseStamped{Header: header, Pose: fingers.Mul(link)},
			GraspQuality:        way.score * (1 - turns),
			PreGraspApproach:    move(forward),
			PostGraspRetreat:    move(forward.Scale(-1)),
			MaxContactForce:     float32(gripper.MaxForce),
			AllowedTouchObjects: []string{name},
		}
	}
	return grasps
}

// offset returns the pose that URDF writes as xyz and rpy.
func offset(v []float64) geom.Pose {
	roll, pitch, yaw := geom.Turn(geom.Vec{X: 1}, v[3]), geom.Turn(geom.Vec{Y: 1}, v[4]), geom.Turn(geom.Vec{Z: 1}, v[5])
	return geom.Pose{Position: geom.Vec{X: v[0], Y: v[1], Z: v[2]}, Orientation: yaw.Mul(pitch).Mul(roll)}
}

func posture(gripper settings.Grasp, positions []float64) msgs.JointTrajectory {
	if len(gripper.Joints) == 0 {
		return msgs.JointTrajectory{}
	}
	took := msgs.DurationOf(time.Duration(gripper.Duration * float64(time.Second)))
	return msgs.JointTrajectory{JointNames: gripper.Joints, Points: []msgs.JointTrajectoryPoint{{Positions: positions, TimeFromStart: took}}}
}
