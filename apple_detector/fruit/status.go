package fruit

// The words below are msg/Fruit.msg's constants, which explains each. They are
// words rather than numbers so that JSON and "ros2 topic echo" can be read.

// State says where a fruit stands in a pick.
type State string

// The values of State.
const (
	Untracked State = "untracked"
	Tentative State = "tentative"
	Confirmed State = "confirmed"
	Reserved  State = "reserved"
	Held      State = "held"
	Picked    State = "picked"
	Failed    State = "failed"
)

// PositionStatus says how a position was found, or why there is none.
type PositionStatus string

// The values of PositionStatus. Only the first three come with a position.
const (
	Measured        PositionStatus = "measured"
	StatedDiameter  PositionStatus = "stated_diameter"
	Untransformed   PositionStatus = "untransformed"
	NoCalibration   PositionStatus = "no_calibration"
	NoDepth         PositionStatus = "no_depth"
	DepthNotAligned PositionStatus = "depth_not_aligned"
	NoDepthOnFruit  PositionStatus = "no_depth_on_fruit"
	Implausible     PositionStatus = "implausible"
)

// HeldBack says why a fruit is not in the pick order. It is empty if it is.
type HeldBack string

// The values of HeldBack.
const (
	ForNoPosition HeldBack = "no_position"
	ForState      HeldBack = "state"
	ForRange      HeldBack = "range"
	ForWorkspace  HeldBack = "workspace"
	ForDiameter   HeldBack = "diameter"
	ForColour     HeldBack = "colour"
	ForUncertain  HeldBack = "uncertain"
	ForHidden     HeldBack = "hidden"
	ForApproach   HeldBack = "approach"
)

// ApproachStatus says whether a gripper can reach a fruit.
type ApproachStatus string

// The values of ApproachStatus.
const (
	Clear     ApproachStatus = "clear"
	Blocked   ApproachStatus = "blocked"
	Unknown   ApproachStatus = "unknown"
	Unchecked ApproachStatus = "unchecked"
)
