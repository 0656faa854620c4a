package msgs

// TFMessage is a message of /tf or /tf_static.
type TFMessage struct {
	Transforms []TransformStamped
}

// TypeName implements Message.
func (TFMessage) TypeName() string { return "tf2_msgs/msg/TFMessage" }
