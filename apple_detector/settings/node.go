package settings

// Node holds the settings of what only the ROS node needs.
type Node struct{}
