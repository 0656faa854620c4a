//go:build ros

package rcl

// #include "shim.h"
import "C"

import (
	"errors"
	"slices"
	"sync"

	"orchard/apple_detector/paramfile"
	"orchard/apple_detector/ros"
)

// Node is the process's one ROS node.
type Node struct {
	context   *C.rcl_context_t
	handle    *C.rcl_node_t
	wake      *C.rcl_guard_condition_t
	name      string
	overrides paramfile.Table

	// life is held for reading during any use of a handle from outside a
	// callback, so that a late goroutine gets an error rather than freed memory.
	life   sync.RWMutex
	closed bool

	logging sync.Mutex // rcl's logging is not thread-safe.

	mu            sync.Mutex // Guards the rest.
	finalizers    []func() error
	subscriptions []*subscription
	services      []*service
	clients       []*client
	graphWatchers []func()
	tasks         []func()
}

var _ ros.Node = (*Node)(nil)

// Open starts ROS with a program's whole command line, and makes the node.
func Open(name string, args []string) (*Node, error) {
	n := &Node{}
	if err := n.open(name, args); err != nil {
		return nil, errors.Join(err, n.Close())
	}
	return n, nil
}

func (n *Node) open(name string, args []string) error {
	n.context = inC(C.rcl_get_zero_initialized_context())
	n.handle = inC(C.rcl_get_zero_initialized_node())
	n.wake = inC(C.rcl_get_zero_initialized_guard_condition())
	if err := initContext(n.context, args); err != nil {
		return err
	}
	n.atClose(func() C.rcl_ret_t { return C.rcl_context_fini(n.context) })
	n.atClose(func() C.rcl_ret_t { return C.rcl_shutdown(n.context) })
	if err := refuseUnparsed(&n.context.global_arguments, args); err != nil {
		return err
	}

	allocator, options := C.rcutils_get_default_allocator(), C.rcl_node_get_default_options()
	cName, namespace := C.CString(name), C.CString("")
	defer free(cName)
	defer free(namespace)
	for _, step := range []struct{ init, fini func() C.rcl_ret_t }{{
		func() C.rcl_ret_t { return C.rcl_logging_configure(&n.context.global_arguments, &allocator) },
		func() C.rcl_ret_t { return C.rcl_logging_fini() },
	}, {
		func() C.rcl_ret_t { return C.rcl_node_init(n.handle, cName, namespace, n.context, &options) },
		func() C.rcl_ret_t { return C.rcl_node_fini(n.handle) },
	}, {
		func() C.rcl_ret_t { return C.start_rosout(n.handle) },
		func() C.rcl_ret_t { return C.stop_rosout(n.handle) },
	}, {
		func() C.rcl_ret_t {
			return C.rcl_guard_condition_init(n.wake, n.context, C.rcl_guard_condition_get_default_options())
		},
		func() C.rcl_ret_t { return C.rcl_guard_condition_fini(n.wake) },
	}} {
		if err := n.create("starting the node", step.init, step.fini); err != nil {
			return err
		}
	}
	n.name = C.GoString(C.rcl_node_get_fully_qualified_name(n.handle))
	var err error
	n.overrides, err = readOverrides(args)
	return err
}

// Close ends the node and its endpoints, once Spin has returned.
func (n *Node) Close() error {
	n.life.Lock()
	defer n.life.Unlock()
	n.closed = true
	var errs []error
	for _, s := range n.subscriptions {
		errs = append(errs, s.finalize())
	}
	for _, finalize := range slices.Backward(n.finalizers) {
		errs = append(errs, finalize())
	}
	n.subscriptions, n.finalizers = nil, nil
	return errors.Join(errs...)
}

// Name implements ros.Node.
func (n *Node) Name() string { return n.name }

// Overrides implements ros.Node.
func (n *Node) Overrides() paramfile.Table { return n.overrides }

// Log implements ros.Node.
func (n *Node) Log(severity ros.Severity, text string) {
	cText := C.CString(text)
	defer free(cText)
	n.logging.Lock()
	defer n.logging.Unlock()
	_ = n.use("logging", func() C.rcl_ret_t { // A closed node has nowhere to say so.
		C.log_text(C.int(severity), C.rcl_node_get_logger_name(n.handle), cText)
		return C.RCL_RET_OK
	})
}

// use is call, unless the node is closed.
func (n *Node) use(doing string, function func() C.rcl_ret_t) error {
	return n.whileOpen(func() error { return call(doing, function) })
}

func (n *Node) whileOpen(function func() error) error {
	n.life.RLock()
	defer n.life.RUnlock()
	if n.closed {
		return errClosed
	}
	return function()
}

// create initialises a handle that lasts until Close.
func (n *Node) create(doing string, init, fini func() C.rcl_ret_t) error {
	return n.whileOpen(func() error {
		err := call(doing, init)
		if err == nil {
			n.atClose(fini)
		}
		return err
	})
}

func (n *Node) atClose(fini func() C.rcl_ret_t) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.finalizers = append(n.finalizers, func() error { return call("closing the node", fini) })
}
