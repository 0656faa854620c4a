package node

import (
	"context"

	"orchard/apple_detector/engine"
	"orchard/apple_detector/ros"
	"orchard/apple_detector/ros/msgs"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/show"
)

// outputOpeners lists the outputs, in the order in which they get each result.
var outputOpeners = []func(*node) (output, error){
	openFruits,
	openPicking,
	openFruitView("poses", always, show.Poses),
	openFruitView("grasp_poses", always, show.Grasps),
	openFruitView("detections_2d", withVisionMsgs, show.Detections2D),
	openFruitView("detections_3d", withVisionMsgs, show.Detections3D),
	openMarkers,
	openDebugImage,
}

// output is something that the node does with each frame's result.
type output interface {
	// configure is a callback, run at start-up and on each change of parameters.
	// An error refuses the change, and it is then called with the old settings.
	configure(s settings.Settings) error
	// send runs on the worker, so possibly during configure.
	send(r result) error
	// warnings is a callback, which says what is wrong in words that stay the same while it is.
	warnings() []string
	// close runs at exit, while services can still be called.
	close(ctx context.Context)
}

// result is what a frame gave. Its pixels and depth are valid only during send.
type result struct {
	engine.Result
	header msgs.Header
	frame  engine.Frame
}

func (r result) array() msgs.FruitArray {
	return msgs.FruitArray{Header: r.header, PositionFrame: r.PositionFrame, Fruits: r.Fruits}
}

// plain is embedded by outputs that have no settings, no warnings and nothing to close.
type plain struct{}

func (plain) configure(settings.Settings) error { return nil }
func (plain) warnings() []string                { return nil }
func (plain) close(context.Context)             {}

func (n *node) openOutputs() error {
	for _, open := range outputOpeners {
		o, err := open(n)
		if err != nil {
			return err
		}
		n.outputs = append(n.outputs, o)
	}
	return nil
}

// send gives every output the result, whatever becomes of the others.
func (n *node) send(r result) {
	for _, o := range n.outputs {
		if err := ros.Guard(func() error { return o.send(r) }); err != nil {
			n.health.badOutputs.Log(n.ros, ros.Error, err.Error())
		}
	}
}

// advertise returns a reliable publisher whose QoS users can override. Call it
// only while opening, which is when parameters are declared.
func advertise[M msgs.Message](n *node, topic string) (*ros.Publisher[M], error) {
	qos, err := n.parameters.PublisherQoS(topic, ros.QoS{Reliable: true, Depth: 10})
	if err != nil {
		return nil, err
	}
	return ros.Advertise[M](n.ros, topic, qos)
}

type fruits struct {
	plain
	publisher *ros.Publisher[msgs.FruitArray]
}

func openFruits(n *node) (output, error) {
	publisher, err := advertise[msgs.FruitArray](n, "fruits")
	return fruits{publisher: publisher}, err
}

func (f fruits) send(r result) error {
	return f.publisher.Publish(r.array())
}
