//go:build ros

package rcl

// #include "shim.h"
import "C"

import (
	"path"
	"unsafe"

	"orchard/apple_detector/ros"
)

// Resolve implements ros.Node.
func (n *Node) Resolve(topic string) (string, error) {
	name := C.CString(topic)
	defer free(name)
	var resolved *C.char
	err := n.use("resolving "+topic, func() C.rcl_ret_t {
		return C.rcl_node_resolve_name(n.handle, name, C.rcutils_get_default_allocator(), false, false, &resolved)
	})
	defer free(resolved)
	return C.GoString(resolved), err
}

// Offers implements ros.Node.
func (n *Node) Offers(topic string) ([]ros.Offer, error) {
	name, allocator := C.CString(topic), C.rcutils_get_default_allocator()
	defer free(name)
	found := C.rmw_get_zero_initialized_topic_endpoint_info_array()
	err := n.use("listing the publishers of "+topic, func() C.rcl_ret_t {
		return C.rcl_get_publishers_info_by_topic(n.handle, &allocator, name, false, &found)
	})
	if err != nil {
		return nil, err
	}
	var offers []ros.Offer
	for _, p := range unsafe.Slice(found.info_array, found.size) {
		offers = append(offers, ros.Offer{
			Node:     path.Join(C.GoString(p.node_namespace), C.GoString(p.node_name)),
			TypeName: C.GoString(p.topic_type),
			QoS: ros.QoS{
				Reliable: p.qos_profile.reliability == C.RMW_QOS_POLICY_RELIABILITY_RELIABLE,
				Latched:  p.qos_profile.durability == C.RMW_QOS_POLICY_DURABILITY_TRANSIENT_LOCAL,
			},
		})
	}
	return offers, call("freeing a list", func() C.rcl_ret_t { return C.rmw_topic_endpoint_info_array_fini(&found, &allocator) })
}

// Topics implements ros.Node.
func (n *Node) Topics() (map[string][]string, error) {
	allocator, found := C.rcutils_get_default_allocator(), C.rmw_get_zero_initialized_names_and_types()
	err := n.use("listing topics", func() C.rcl_ret_t { return C.rcl_get_topic_names_and_types(n.handle, &allocator, false, &found) })
	if err != nil {
		return nil, err
	}
	topics := map[string][]string{}
	types := unsafe.Slice(found.types, found.names.size)
	for i, name := range goStrings(&found.names) {
		topics[name] = goStrings(&types[i])
	}
	return topics, call("freeing a list", func() C.rcl_ret_t { return C.rcl_names_and_types_fini(&found) })
}

// OnGraphChange implements ros.Node.
func (n *Node) OnGraphChange(changed func()) {
	n.change(func() { n.graphWatchers = append(n.graphWatchers, changed) })
}
