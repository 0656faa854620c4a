//go:build ros

package rcl

// #include "shim.h"
import "C"

import (
	"errors"
	"math"
	"slices"
	"unsafe"

	"orchard/apple_detector/ros"
)

func setQoS(profile *C.rmw_qos_profile_t, qos ros.QoS) {
	profile.reliability = C.RMW_QOS_POLICY_RELIABILITY_BEST_EFFORT
	if qos.Reliable {
		profile.reliability = C.RMW_QOS_POLICY_RELIABILITY_RELIABLE
	}
	if qos.Latched {
		profile.durability = C.RMW_QOS_POLICY_DURABILITY_TRANSIENT_LOCAL
	}
	if qos.Depth == 0 {
		profile.history = C.RMW_QOS_POLICY_HISTORY_KEEP_ALL
	}
	profile.depth = C.size_t(qos.Depth)
}

type publisher struct {
	node   *Node
	handle *C.rcl_publisher_t
}

// Advertise implements ros.Node.
func (n *Node) Advertise(topic, typeName string, qos ros.QoS) (ros.RawPublisher, error) {
	support, err := messageSupport(typeName)
	if err != nil {
		return nil, err
	}
	name, options := C.CString(topic), C.rcl_publisher_get_default_options()
	defer free(name)
	setQoS(&options.qos, qos)
	p := publisher{n, inC(C.rcl_get_zero_initialized_publisher())}
	return p, n.create("advertising "+topic,
		func() C.rcl_ret_t { return C.rcl_publisher_init(p.handle, n.handle, support, name, &options) },
		func() C.rcl_ret_t { return C.rcl_publisher_fini(p.handle, n.handle) })
}

func (p publisher) Publish(data []byte) error {
	return p.node.use("publishing", func() C.rcl_ret_t { return C.publish(p.handle, start(data), C.size_t(len(data))) })
}

func (p publisher) Subscribers() int {
	var count C.size_t
	if p.node.use("counting", func() C.rcl_ret_t { return C.rcl_publisher_get_subscription_count(p.handle, &count) }) != nil {
		return 0
	}
	return int(count)
}

type subscription struct {
	node     *Node
	handle   *C.rcl_subscription_t // nil once closed.
	deliver  func(ros.Received)
	spares   chan []byte
	lastSize int
}

// Subscribe implements ros.Node.
func (n *Node) Subscribe(topic, typeName string, qos ros.QoS, handle func(ros.Received)) (ros.Subscription, error) {
	support, err := messageSupport(typeName)
	if err != nil {
		return nil, err
	}
	name, options := C.CString(topic), C.rcl_subscription_get_default_options()
	defer free(name)
	setQoS(&options.qos, qos)
	const mostSpares = 3 // One being filled, one waiting and one in work.
	s := &subscription{node: n, handle: inC(C.rcl_get_zero_initialized_subscription()), deliver: handle, spares: make(chan []byte, mostSpares)}
	err = n.use("subscribing to "+topic, func() C.rcl_ret_t { return C.rcl_subscription_init(s.handle, n.handle, support, name, &options) })
	if err != nil {
		free(s.handle)
		return nil, err
	}
	n.change(func() { n.subscriptions = append(n.subscriptions, s) })
	return s, nil
}

func (s *subscription) Close() error {
	n := s.node
	n.change(func() {
		// Spin may be going through the old slice.
		n.subscriptions = slices.DeleteFunc(slices.Clone(n.subscriptions), func(other *subscription) bool { return other == s })
	})
	return s.finalize()
}

func (s *subscription) finalize() error {
	handle := s.handle
	if handle == nil {
		return nil
	}
	s.handle = nil
	defer free(handle)
	return call("unsubscribing", func() C.rcl_ret_t { return C.rcl_subscription_fini(handle, s.node.handle) })
}

func (s *subscription) take() error {
	if s.handle == nil { // An earlier callback closed it.
		return nil
	}
	var buffer []byte
	select {
	case buffer = <-s.spares:
	default:
		buffer = make([]byte, s.lastSize)
	}
	var info C.rmw_message_info_t
	data, err := fill("taking a message", buffer, func(buffer *C.uint8_t, capacity C.size_t, out *C.written) C.rcl_ret_t {
		return C.take(s.handle, &info, buffer, capacity, out)
	})
	recycle := func() {
		select {
		case s.spares <- data:
		default:
		}
	}
	if errors.Is(err, errNothing) {
		recycle()
	}
	if err != nil {
		return err
	}
	s.lastSize = len(data)
	received := ros.Received{
		Data: data, Sent: int64(info.source_timestamp), Recycle: recycle,
		Publisher: *(*[16]byte)(unsafe.Pointer(&info.publisher_gid.data)),
	}
	if sequence := uint64(info.publication_sequence_number); sequence != math.MaxUint64 {
		received.Sequence = sequence
	}
	s.deliver(received)
	return nil
}
