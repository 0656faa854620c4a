package moveit

import (
	"orchard/apple_detector/geom"
	"orchard/apple_detector/ros/msgs"
)

func (s *Scene) operation(what msgs.Operation, id uint64) msgs.CollisionObject {
	return msgs.CollisionObject{ID: s.names.of(id), Operation: what, Pose: geom.Identity()}
}

// sphere makes or replaces a fruit's object; MOVE could not change its radius.
// The centre goes in the object's own pose, about which grasps are generated.
func (s *Scene) sphere(f sent) msgs.CollisionObject {
	object := s.operation(msgs.ObjectAdd, f.ID)
	object.Header.FrameID, object.Pose.Position = f.Frame, f.Centre
	object.Primitives = []msgs.SolidPrimitive{{Type: msgs.PrimitiveSphere, Dimensions: []float64{f.Radius + f.padding}}}
	object.PrimitivePoses = []geom.Pose{geom.Identity()}
	return object
}

// centre returns where an object's first shape is, in its header's frame.
func centre(object msgs.CollisionObject) geom.Vec {
	if len(object.PrimitivePoses) == 0 {
		return object.Pose.Position
	}
	return object.Pose.Apply(object.PrimitivePoses[0].Position)
}
