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
