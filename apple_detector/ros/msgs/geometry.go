package msgs

import "orchard/apple_detector/geom"

// TransformStamped places a child frame in the header's frame.
type TransformStamped struct {
	Header       Header
	ChildFrameID string
	Transform    Transform
}

// Transform is a geom.Pose under other names.
type Transform struct {
	Translation geom.Vec
	Rotation    geom.Quaternion
}

// PoseStamped is a pose in the header's frame.
type PoseStamped struct {
	Header Header
	Pose   geom.Pose
}

// Vector3Stamped is a direction in the header's frame.
type Vector3Stamped struct {
	Header Header
	Vector geom.Vec
}

// PoseArray is poses in the header's frame.
type PoseArray struct {
	Header Header
	Poses  []geom.Pose
}

// TypeName implements Message.
func (PoseArray) TypeName() string { return "geometry_msgs/msg/PoseArray" }

// PoseWithCovariance has the 6 x 6 covariance of position and rotation, row by row.
type PoseWithCovariance struct {
	Pose       geom.Pose
	Covariance [36]float64
}

// Twist is a velocity.
type Twist struct {
	Linear, Angular geom.Vec
}

// Wrench is a load.
type Wrench struct {
	Force, Torque geom.Vec
}

// Polygon is an outline.
type Polygon struct {
	Points []struct{ X, Y, Z float32 }
}
