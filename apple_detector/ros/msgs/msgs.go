// Package msgs holds the ROS 2 interfaces that the product uses, as plain
// structs for package cdr, one file a ROS package. Fields keep the order and
// names of the definitions, which document them.
package msgs

// Message is a struct that stands for a ROS message type.
type Message interface {
	// TypeName returns a name such as "sensor_msgs/msg/Image".
	TypeName() string
}

// Service is the name of a ROS service type, such as "std_srvs/srv/Trigger",
// tied to the structs of its request and response.
type Service[Request, Response any] string

// Empty is a request or response with no fields.
type Empty struct{}
