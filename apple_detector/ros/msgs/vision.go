package msgs

import "orchard/apple_detector/geom"

// Detection2DArray is what was found in an image.
type Detection2DArray struct {
	Header     Header
	Detections []Detection2D
}

// TypeName implements Message.
func (Detection2DArray) TypeName() string { return "vision_msgs/msg/Detection2DArray" }

// Detection2D is one thing in an image.
type Detection2D struct {
	Header  Header
	Results []ObjectHypothesisWithPose
	Bbox    BoundingBox2D
	ID      string
}

// BoundingBox2D is a rectangle, in pixels.
type BoundingBox2D struct {
	Center       Pose2D
	SizeX, SizeY float64
}

// Pose2D is a place and an angle in an image.
type Pose2D struct {
	Position Point2D
	Theta    float64
}

// Point2D is a place in an image.
type Point2D struct {
	X, Y float64
}

// Detection3DArray is what was found in space.
type Detection3DArray struct {
	Header     Header
	Detections []Detection3D
}

// TypeName implements Message.
func (Detection3DArray) TypeName() string { return "vision_msgs/msg/Detection3DArray" }

// Detection3D is one thing in space.
type Detection3D struct {
	Header  Header
	Results []ObjectHypothesisWithPose
	Bbox    BoundingBox3D
	ID      string
}

// BoundingBox3D is a box, in metres.
type BoundingBox3D struct {
	Center geom.Pose
	Size   geom.Vec
}

// ObjectHypothesisWithPose says what a thing may be, and where it then is.
type ObjectHypothesisWithPose struct {
	Hypothesis ObjectHypothesis
	Pose       PoseWithCovariance
}

// ObjectHypothesis says what a thing may be.
type ObjectHypothesis struct {
	ClassID string
	Score   float64
}
