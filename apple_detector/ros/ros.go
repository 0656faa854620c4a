// Package ros is what the product asks of a ROS 2 client library: one node that
// passes serialized messages. Package rcl provides it.
package ros

import (
	"context"

	"orchard/apple_detector/paramfile"
)

// Node is a ROS node. Its callbacks run one at a time, within Spin, and should
// be brief. Its methods, and those of its endpoints, are safe in any goroutine.
// Types are named as in "sensor_msgs/msg/Image" and loaded on first use; the
// error for a missing one names the package to install.
type Node interface {
	// Name returns the fully qualified name, after remapping.
	Name() string
	// Resolve returns the full name that a topic has after remapping.
	Resolve(topic string) (string, error)
	// Overrides returns the parameters given at start-up, for whichever node.
	Overrides() paramfile.Table
	Log(severity Severity, text string)

	Advertise(topic, typeName string, qos QoS) (RawPublisher, error)
	Subscribe(topic, typeName string, qos QoS, handle func(Received)) (Subscription, error)
	Serve(service, typeName string, answer func(request []byte) ([]byte, error)) error
	Connect(service, typeName string) (RawClient, error)
	// DescribeTypes offers ~/get_type_description, in distributions that have it.
	DescribeTypes() error

	// Offers describes the publishers on a resolved topic.
	Offers(topic string) ([]Offer, error)
	// Topics returns the types on each topic of the graph.
	Topics() (map[string][]string, error)
	// OnGraphChange adds a callback for when endpoints come or go.
	OnGraphChange(changed func())

	// Do runs a function as a callback, soon. It does not wait.
	Do(task func())
	// Spin runs callbacks until the context ends.
	Spin(ctx context.Context) error
}

// RawPublisher sends serialized messages.
type RawPublisher interface {
	Publish(data []byte) error
	// Subscribers returns how many subscriptions are matched.
	Subscribers() int
}

// Received is a serialized message, which the callback may keep.
type Received struct {
	Data      []byte
	Sent      int64    // When it was published: nanoseconds of system time, or 0 if unknown.
	Publisher [16]byte // Who published it.
	Sequence  uint64   // Its number among that publisher's, or 0 if unknown.
	// Recycle lends Data's memory to a later message. Calling it is optional,
	// and saves an allocation; nothing may use Data afterwards.
	Recycle func()
}

// Subscription delivers messages until it is closed.
type Subscription interface {
	// Close must be called from a callback, or while the node is not spinning.
	Close() error
}

// RawClient calls a service with serialized messages.
type RawClient interface {
	// Ready reports whether a server is there.
	Ready() bool
	// Call waits for the response, so a callback must not use it.
	Call(ctx context.Context, request []byte) ([]byte, error)
}

// Offer describes one publisher.
type Offer struct {
	Node     string
	TypeName string
	QoS      QoS // Middlewares do not tell Depth.
}

// QoS is the quality of service of an endpoint.
type QoS struct {
	Reliable bool // Else best effort.
	Latched  bool // Transient local; else volatile.
	Depth    int  // The messages kept; 0 keeps all.
}

func (q QoS) String() string {
	text := "best effort"
	if q.Reliable {
		text = "reliable"
	}
	if q.Latched {
		text += ", transient local"
	}
	return text
}
