package moveit

import (
	"math"
	"strings"
	"testing"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/ros/msgs"
	"orchard/apple_detector/settings"
)

var tilted = geom.Vec{X: 0.6, Z: 0.8}

// approach films two apples, of which the second is first to pick.
func (r *rig) approach(status fruit.ApproachStatus) {
	fruits := r.film(0, 0.2)
	for i := range fruits {
		f := &fruits[i]
		f.Score, f.PickOrder, f.ApproachStatus = 0.9, uint32(2-i), status
		if status == fruit.Clear {
			f.Grasp = &geom.Pose{Position: *f.Position, Orientation: geom.Facing(tilted)}
			f.PreGrasp = &geom.Pose{Position: f.Position.Sub(tilted.Scale(0.12))}
		}
	}
	r.See(fruits, "world", nil)
}

func TestCandidatesTurnAboutTheApproach(t *testing.T) {
	r, gripper := newRig(t), settings.Default().MoveIt.Grasp
	// Roll then yaw takes the fingers' z to the link's x; the other order would not.
	gripper.Offset = []float64{0.1, 0.02, 0, math.Pi / 2, 0, math.Pi / 2}
	r.approach(fruit.Clear)
	grasps := r.Grasps("", gripper).Grasps
	if len(grasps) != gripper.Rolls {
		t.Fatalf("got %d candidates", len(grasps))
	}
	var sides geom.Vec
	for i, g := range grasps {
		link := g.GraspPose.Pose
		fingers, forward := link.Apply(geom.Vec{X: 0.1, Y: 0.02}), link.Orientation.Rotate(geom.Vec{X: 1})
		if fingers.Sub(geom.Vec{X: 0.2, Z: 1}).Norm() > 1e-9 || forward.Sub(tilted).Norm() > 1e-9 || g.PreGraspApproach.DesiredDistance != 0.12 {
			t.Errorf("candidate %d is %+v", i, g)
		}
		if i > 0 && g.GraspQuality > grasps[i-1].GraspQuality {
			t.Errorf("candidate %d is better than the one before", i)
		}
		sides = sides.Add(link.Orientation.Rotate(geom.Vec{Y: 1}))
	}
	if sides.Norm() > 1e-9 {
		t.Errorf("the turns are uneven: their sum is %v", sides)
	}
}

func TestOnlyAClearApproachGivesGrasps(t *testing.T) {
	r := newRig(t)
	r.approach(fruit.Clear)
	r.sync(usual)
	r.reserve(1)
	r.approach(fruit.Blocked)
	want := func(target string, code int32, words string) {
		t.Helper()
		got := r.Grasps(target, settings.Default().MoveIt.Grasp)
		if got.ErrorCode.Val != code || !strings.Contains(got.ErrorCode.Message, words) || (got.Grasps != nil) != (code == msgs.MoveItSuccess) {
			t.Errorf("for %q got %+v and %d grasps", target, got.ErrorCode, len(got.Grasps))
		}
	}
	want("arm.eye.1", msgs.MoveItSuccess, "")
	want("arm.eye.2", msgs.MoveItPlanningFailed, "blocked")
	want("", msgs.MoveItPlanningFailed, "no fruit is ready")
	want("arm.eye.3", msgs.MoveItInvalidObjectName, "no fruit of the scene")
	want("1", msgs.MoveItInvalidObjectName, `"arm.eye.1"`)
	r.attach("arm.eye.1")
	r.sync(usual)
	want("arm.eye.1", msgs.MoveItPlanningFailed, "held")
}
