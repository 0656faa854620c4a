//go:build ros

package rcl

// #include "shim.h"
import "C"

import (
	"context"
	"errors"
	"unsafe"

	"orchard/apple_detector/ros"
)

// Do implements ros.Node.
func (n *Node) Do(task func()) {
	n.change(func() { n.tasks = append(n.tasks, task) })
}

// change edits what Spin attends to, and makes it look again.
func (n *Node) change(edit func()) {
	n.mu.Lock()
	edit()
	n.mu.Unlock()
	n.interrupt()
}

func (n *Node) interrupt() {
	_ = n.use("waking", func() C.rcl_ret_t { return C.rcl_trigger_guard_condition(n.wake) }) // It fails only once closed.
}

// Spin implements ros.Node. It sleeps in rcl_wait, and so costs nothing when idle.
func (n *Node) Spin(ctx context.Context) error {
	set := inC(C.rcl_get_zero_initialized_wait_set())
	defer free(set)
	err := call("waiting", func() C.rcl_ret_t {
		return C.rcl_wait_set_init(set, 0, guards, 0, 0, 0, 0, n.context, C.rcutils_get_default_allocator())
	})
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, n.interrupt)()
	var failures ros.Throttle
	run := func(callback func() error) {
		if err := ros.Guard(callback); err != nil && !errors.Is(err, errNothing) {
			failures.Log(n, ros.Error, err.Error())
		}
	}
	for err == nil && ctx.Err() == nil {
		err = n.spinOnce(set, run)
	}
	return errors.Join(err, call("waiting", func() C.rcl_ret_t { return C.rcl_wait_set_fini(set) }))
}

// The wait set's guard conditions.
const (
	wakeGuard = iota
	graphGuard
	guards
)

func (n *Node) spinOnce(set *C.rcl_wait_set_t, run func(func() error)) error {
	n.mu.Lock()
	subscriptions, services, clients, watchers := n.subscriptions, n.services, n.clients, n.graphWatchers
	n.mu.Unlock()
	if err := call("waiting", func() C.rcl_ret_t { return n.wait(set, subscriptions, services, clients) }); err != nil {
		return err
	}

	for i, ready := range unsafe.Slice(set.subscriptions, len(subscriptions)) {
		if ready != nil {
			run(subscriptions[i].take)
		}
	}
	for i, ready := range unsafe.Slice(set.services, len(services)) {
		if ready != nil {
			run(services[i].take)
		}
	}
	for i, ready := range unsafe.Slice(set.clients, len(clients)) {
		if ready != nil {
			run(clients[i].take)
		}
	}
	n.mu.Lock()
	tasks := n.tasks
	n.tasks = nil
	n.mu.Unlock()
	if unsafe.Slice(set.guard_conditions, guards)[graphGuard] != nil {
		tasks = append(tasks, watchers...)
	}
	for _, task := range tasks {
		run(func() error { task(); return nil })
	}
	return nil
}

// wait returns once something is ready, leaving nil in the set for the rest.
func (n *Node) wait(set *C.rcl_wait_set_t, subscriptions []*subscription, services []*service, clients []*client) C.rcl_ret_t {
	sizes := [...]C.size_t{C.size_t(len(subscriptions)), C.size_t(len(clients)), C.size_t(len(services))}
	var code C.rcl_ret_t // Success is 0, so any failure stays in it.
	if sizes != [...]C.size_t{set.size_of_subscriptions, set.size_of_clients, set.size_of_services} {
		code |= C.rcl_wait_set_resize(set, sizes[0], guards, 0, sizes[1], sizes[2], 0)
	}
	code |= C.rcl_wait_set_clear(set)
	code |= C.rcl_wait_set_add_guard_condition(set, n.wake, nil)
	code |= C.rcl_wait_set_add_guard_condition(set, C.rcl_node_get_graph_guard_condition(n.handle), nil)
	for _, s := range subscriptions {
		code |= C.rcl_wait_set_add_subscription(set, s.handle, nil)
	}
	for _, s := range services {
		code |= C.rcl_wait_set_add_service(set, s.handle, nil)
	}
	for _, c := range clients {
		code |= C.rcl_wait_set_add_client(set, c.handle, nil)
	}
	if code != C.RCL_RET_OK {
		return C.RCL_RET_ERROR
	}
	// Middlewares have lost wake-ups, and some report a spurious one as a timeout.
	const longestSleep = 1e9 // Nanoseconds.
	if code = C.rcl_wait(set, longestSleep); code == C.RCL_RET_TIMEOUT {
		return C.RCL_RET_OK
	}
	return code
}
