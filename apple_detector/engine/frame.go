package engine

import (
	"time"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/detect/stage"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
)

// Frame is a picture and what is known of it. All but Image may be left out.
type Frame struct {
	Image frame.Image
	Watch stage.Watcher

	// Streamed is true of a camera's frames, whose fruit is tracked. A photo
	// neither uses tracks nor leaves any.
	Streamed bool
	Stamp    time.Duration
	FrameID  string // The camera's optical frame.

	Calibration *camera.Calibration
	Depth       *camera.Depth
	DepthApart  bool // The depth was labelled with another frame than the picture.

	// Target is where the camera was. If target_frame is set and this is nil,
	// positions stay in the camera's frame and are flagged.
	Target *Target

	Notes []string // The source's own, for Result.Notes.
}

// Target places the camera in the frame that positions are wanted in.
type Target struct {
	Frame string
	Pose  geom.Pose
	Fixed bool // The frame is fixed to the world.
}

// Result is what one frame gave.
type Result struct {
	Fruits        []fruit.Fruit
	PositionFrame string
	Times         []StageTime

	// Notes warn of what kept 3-D answers from being given, and say what to do.
	// A note's words stay the same for as long as its cause does.
	Notes []string
}

// StageTime is how long one stage took.
type StageTime struct {
	Name string
	Took time.Duration
}
