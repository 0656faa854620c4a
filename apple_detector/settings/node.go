package settings

// Node holds the settings of what only the ROS node needs.
type Node struct {
	Autostart  bool `name:"autostart" default:"true" fixed:"true" help:"Whether the node configures and activates itself. Turn it off where a lifecycle manager does that."`
	VisionMsgs bool `name:"vision_msgs" default:"false" help:"Publish detections_2d and detections_3d too. They need the package vision_msgs."`
}
