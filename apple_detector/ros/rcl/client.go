//go:build ros

package rcl

// #include "shim.h"
import "C"

import (
	"context"
	"fmt"
	"sync"
	"unsafe"

	"orchard/apple_detector/ros"
)

type client struct {
	node   *Node
	handle *C.rcl_client_t
	kind   serviceType
	doing  string

	mu      sync.Mutex
	waiting map[C.int64_t]chan []byte // By the request's number.
}

// Connect implements ros.Node.
func (n *Node) Connect(name, typeName string) (ros.RawClient, error) {
	kind, err := loadService(typeName)
	if err != nil {
		return nil, err
	}
	cName, options := C.CString(name), C.rcl_client_get_default_options()
	defer free(cName)
	c := &client{
		node: n, handle: inC(C.rcl_get_zero_initialized_client()), kind: kind,
		doing: "calling " + name, waiting: map[C.int64_t]chan []byte{},
	}
	err = n.create(c.doing,
		func() C.rcl_ret_t { return C.rcl_client_init(c.handle, n.handle, kind.support, cName, &options) },
		func() C.rcl_ret_t { return C.rcl_client_fini(c.handle, n.handle) })
	if err != nil {
		return nil, err
	}
	n.change(func() { n.clients = append(n.clients, c) })
	return c, nil
}

func (c *client) Ready() bool {
	var ready C.bool
	err := c.node.use(c.doing, func() C.rcl_ret_t { return C.rcl_service_server_is_available(c.node.handle, c.handle, &ready) })
	return err == nil && bool(ready)
}

func (c *client) Call(ctx context.Context, request []byte) ([]byte, error) {
	var number C.int64_t
	reply := make(chan []byte, 1)
	err := c.node.whileOpen(func() error {
		c.mu.Lock() // The response must not be taken before its channel is listed.
		defer c.mu.Unlock()
		err := c.kind.request.send(c.doing, request, func(m unsafe.Pointer) C.rcl_ret_t { return C.rcl_send_request(c.handle, m, &number) })
		if err == nil {
			c.waiting[number] = reply
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	select {
	case response := <-reply:
		return response, nil
	case <-ctx.Done():
		c.forget(number)
		return nil, fmt.Errorf("%s: %w", c.doing, ctx.Err())
	}
}

func (c *client) take() error {
	var id C.rmw_request_id_t
	response, err := c.kind.response.receive(c.doing, func(m unsafe.Pointer) C.rcl_ret_t { return C.rcl_take_response(c.handle, &id, m) })
	if err != nil {
		return err
	}
	if reply := c.forget(id.sequence_number); reply != nil {
		reply <- response
	}
	return nil
}

// forget returns the channel of a call that is still waiting, and unlists it.
func (c *client) forget(number C.int64_t) chan []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer delete(c.waiting, number)
	return c.waiting[number]
}
