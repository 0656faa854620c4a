package node

import (
	"fmt"
	"sync/atomic"

	"orchard/apple_detector/draw"
	"orchard/apple_detector/ros"
	"orchard/apple_detector/ros/msgs"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/show"
)

// view publishes each result in another form, which is made only while someone listens.
type view[M msgs.Message] struct {
	plain
	link      ros.Node
	topic     string
	qos       ros.QoS
	wanted    func(settings.Settings) bool
	form      func(result) (M, error)
	publisher *ros.Publisher[M] // nil until first wanted, since its package may be missing.
	on        atomic.Bool
}

func openView[M msgs.Message](n *node, topic string, depth int, wanted func(settings.Settings) bool, form func(result) (M, error)) (output, error) {
	qos, err := n.parameters.PublisherQoS(topic, ros.QoS{Reliable: true, Depth: depth})
	return &view[M]{link: n.ros, topic: topic, qos: qos, wanted: wanted, form: form}, err
}

func (v *view[M]) configure(s settings.Settings) (err error) {
	if v.wanted(s) && v.publisher == nil {
		if v.publisher, err = ros.Advertise[M](v.link, v.topic, v.qos); err != nil {
			return fmt.Errorf("%s: %w", v.topic, err)
		}
	}
	v.on.Store(v.wanted(s))
	return nil
}

func (v *view[M]) send(r result) error {
	if !v.on.Load() || v.publisher.Subscribers() == 0 {
		return nil
	}
	message, err := v.form(r)
	if err != nil {
		return fmt.Errorf("%s: %w", v.topic, err)
	}
	return v.publisher.Publish(message)
}

func always(settings.Settings) bool           { return true }
func withVisionMsgs(s settings.Settings) bool { return s.VisionMsgs }

// openFruitView opens a view that follows from the fruit alone.
func openFruitView[M msgs.Message](topic string, wanted func(settings.Settings) bool, form func(msgs.FruitArray) M) func(*node) (output, error) {
	return func(n *node) (output, error) {
		return openView(n, topic, 10, wanted, func(r result) (M, error) { return form(r.array()), nil })
	}
}

func openMarkers(n *node) (output, error) {
	var markers show.Markers
	return openView(n, "markers", 10, always, func(r result) (msgs.MarkerArray, error) {
		return markers.Draw(r.array(), n.engine.Tracker().Scene()), nil
	})
}

func openDebugImage(n *node) (output, error) {
	var pixels []byte
	return openView(n, "debug_image", 1, always, func(r result) (msgs.Image, error) {
		picture := r.frame.Image.CopyInto(&pixels)
		return msgs.Image{
			Header: r.header, Height: uint32(picture.Height), Width: uint32(picture.Width),
			Encoding: "bgr8", Step: uint32(picture.Stride), Data: picture.Pix,
		}, draw.Fruits(picture, r.Fruits)
	})
}
