package settings

// The values of Track.TargetMotion.
const (
	MotionAuto  = "auto"
	MotionFixed = "fixed"
)

// Track holds the settings of identity over time.
type Track struct {
	TargetMotion  string  `name:"target_motion" default:"auto" choices:"auto,fixed,moving" help:"Whether target_frame is fixed to the world, so that positions may be fused in it. With auto it is if it is named world, map or odom, or if TF shows no moving link above it."`
	HandEyeError  float64 `name:"hand_eye_error" default:"0.002" range:"0,0.1" unit:"m" help:"One standard deviation of the camera's position in target_frame, on each axis. It is the floor of the covariance."`
	ConfirmFrames int     `name:"confirm_frames" default:"3" range:"1,100" help:"The frames in which a fruit must be seen before it is offered for picking or enters the scene."`
	MissingTime   float64 `name:"missing_time" default:"1.5" range:"0,3600" unit:"s" help:"A fruit expires once depth has shown its place empty for this long. One that is followed in the image alone expires when unseen for this long."`
	Timeout       float64 `name:"timeout" default:"30" range:"0,86400" unit:"s" help:"A fruit with a place in a fixed frame expires when hidden or out of view for this long."`
	MaxTracks     int     `name:"max_tracks" default:"2000" range:"1,20000" help:"The most fruit to remember. Those unseen for longest go first."`
	StatedInScene bool    `name:"stated_in_scene" default:"false" help:"Let fruit whose range comes from locate.stated_diameter be reserved and go to MoveIt."`
}
