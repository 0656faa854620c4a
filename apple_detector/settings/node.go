package settings

// Node holds the settings of what only the ROS node needs.
type Node struct {
	Autostart bool `name:"autostart" default:"true" fixed:"true" help:"Whether the node configures and activates itself. Turn it off where a lifecycle manager does that."`
}
