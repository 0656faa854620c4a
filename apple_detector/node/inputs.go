package node

import (
	"errors"
	"fmt"
	"runtime"
	"time"

	"orchard/apple_detector/ros"
	"orchard/apple_detector/ros/feed"
	"orchard/apple_detector/ros/follow"
	"orchard/apple_detector/ros/msgs"
)

// inputs are the subscriptions that supply the feed.
type inputs struct {
	image, depth, cameraInfo, tf, tfStatic *follow.Input

	needTransforms bool
	trouble        ros.Throttle
}

// Queues are emptied as they fill, so they add no lag. They hold the frames that
// follow one whose lost parts are being sent again.
const (
	frameQueue     = 10
	transformQueue = 100
)

func (n *node) openInputs() error {
	var errs [5]error
	n.inputs.image, errs[0] = n.followFrames("image", "compressed", func(now time.Duration, m feed.Message) error {
		n.health.received()
		if err := n.feed.Image(now, m); err != nil {
			n.failFrame(err)
		}
		return nil
	})
	n.inputs.depth, errs[1] = n.followFrames("depth", "compressedDepth", n.feed.Depth)
	n.inputs.cameraInfo, errs[2] = n.followSmall("camera_info", msgs.CameraInfo{}, frameQueue, n.feed.CameraInfo)
	n.inputs.tf, errs[3] = n.followSmall("/tf", msgs.TFMessage{}, transformQueue, func(now time.Duration, data []byte) error {
		return n.feed.Transforms(now, data, false)
	})
	n.inputs.tfStatic, errs[4] = n.followSmall("/tf_static", msgs.TFMessage{}, transformQueue, func(now time.Duration, data []byte) error {
		return n.feed.Transforms(now, data, true)
	})
	return errors.Join(errs[:]...)
}

// followFrames takes pictures raw, or compressed on the topic itself or on
// image_transport's topic under it.
func (n *node) followFrames(topic, transport string, add func(time.Duration, feed.Message) error) (*follow.Input, error) {
	resolved, err := n.ros.Resolve(topic)
	if err != nil {
		return nil, err
	}
	under := resolved + "/" + transport
	request, errTopic := n.parameters.SubscriptionQoS(topic, frameQueue)
	requestUnder, errUnder := n.parameters.SubscriptionQoS(under, frameQueue)
	if err := errors.Join(errTopic, errUnder); err != nil {
		return nil, err
	}
	handle := func(compressed bool) func(ros.Received) {
		return func(m ros.Received) {
			n.fed(topic, add(n.steady(), feed.Message{Data: m.Data, Compressed: compressed, Release: m.Recycle}))
		}
	}
	raw, compressed := msgs.Image{}.TypeName(), msgs.CompressedImage{}.TypeName()
	return follow.New(n.ros,
		follow.Form{Topic: topic, TypeName: raw, Request: request, Handle: handle(false)},
		follow.Form{Topic: topic, TypeName: compressed, Request: request, Handle: handle(true)},
		follow.Form{Topic: under, TypeName: compressed, Request: requestUnder, Handle: handle(true)})
}

// followSmall takes messages that the feed reads at once.
func (n *node) followSmall(topic string, kind msgs.Message, queue int, add func(time.Duration, []byte) error) (*follow.Input, error) {
	request, err := n.parameters.SubscriptionQoS(topic, queue)
	if err != nil {
		return nil, err
	}
	return follow.New(n.ros, follow.Form{Topic: topic, TypeName: kind.TypeName(), Request: request, Handle: func(m ros.Received) {
		n.fed(topic, add(n.steady(), m.Data))
		m.Recycle()
	}})
}

// fed follows each message to the feed: any may complete a frame.
func (n *node) fed(topic string, err error) {
	if err != nil {
		n.inputs.trouble.Log(n.ros, ros.Warn, fmt.Sprintf("Bad message on %s: %v", topic, err))
	}
	select {
	case n.arrived <- struct{}{}:
		runtime.Gosched() // The worker takes over this thread, which is awake and has the frame in its cache.
	default:
	}
}

// updateInputs makes the subscriptions suit the publishers, the state and the settings.
func (n *node) updateInputs() error {
	in, active := &n.inputs, n.active.Load()
	err := errors.Join(in.image.Update(active), in.depth.Update(active), in.cameraInfo.Update(active))
	n.feed.Expect(feed.Sources{ImageTopic: in.image.Topic(), Depth: in.depth.Offered()})
	for _, transforms := range []*follow.Input{in.tf, in.tfStatic} {
		if err := transforms.Update(active && in.needTransforms); err != nil {
			return fmt.Errorf("target_frame needs transforms: %w", err)
		}
	}
	return err
}

func (n *node) refreshInputs() {
	if err := n.updateInputs(); err != nil {
		n.inputs.trouble.Log(n.ros, ros.Error, err.Error())
	}
}
