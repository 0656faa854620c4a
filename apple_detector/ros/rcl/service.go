//go:build ros

package rcl

// #include "shim.h"
import "C"

import (
	"errors"
	"fmt"
	"time"
	"unsafe"

	"orchard/apple_detector/ros"
)

const (
	serviceDepth = 1000 // rclcpp's for parameter services: a burst of calls loses none.

	// For how long, and how often, a response is offered to a caller that cannot hear it yet.
	responsePatience, responsePause = 30 * time.Second, 50 * time.Millisecond
)

type service struct {
	node   *Node
	handle *C.rcl_service_t
	kind   serviceType
	doing  string
	answer func(request []byte) ([]byte, error)
}

// Serve implements ros.Node.
func (n *Node) Serve(name, typeName string, answer func([]byte) ([]byte, error)) error {
	kind, err := loadService(typeName)
	if err != nil {
		return err
	}
	cName, options := C.CString(name), C.rcl_service_get_default_options()
	defer free(cName)
	options.qos.depth = serviceDepth
	s := &service{node: n, kind: kind, doing: "serving " + name, answer: answer}
	return s.open(func() C.rcl_ret_t { return C.rcl_service_init(s.handle, n.handle, kind.support, cName, &options) })
}

// DescribeTypes implements ros.Node.
func (n *Node) DescribeTypes() error {
	if !C.describes_types {
		return nil
	}
	kind, err := loadService("type_description_interfaces/srv/GetTypeDescription")
	if err != nil {
		return err
	}
	s := &service{node: n, kind: kind, doing: "describing types"}
	s.answer = func(data []byte) (response []byte, err error) {
		errRequest := kind.request.send(s.doing, data, func(request unsafe.Pointer) C.rcl_ret_t {
			response, err = kind.response.receive(s.doing, func(m unsafe.Pointer) C.rcl_ret_t { return C.describe_type(n.handle, request, m) })
			return C.RCL_RET_OK
		})
		return response, errors.Join(errRequest, err)
	}
	return s.open(func() C.rcl_ret_t { return C.start_type_descriptions(n.handle, s.handle) })
}

func (s *service) open(init func() C.rcl_ret_t) error {
	n := s.node
	s.handle = inC(C.rcl_get_zero_initialized_service())
	err := n.create(s.doing, init, func() C.rcl_ret_t { return C.rcl_service_fini(s.handle, n.handle) })
	if err == nil {
		n.change(func() { n.services = append(n.services, s) })
	}
	return err
}

func (s *service) take() error {
	var id C.rmw_request_id_t
	request, err := s.kind.request.receive(s.doing, func(m unsafe.Pointer) C.rcl_ret_t { return C.rcl_take_request(s.handle, &id, m) })
	if err != nil {
		return err
	}
	response, err := s.answer(request)
	if err != nil {
		return fmt.Errorf("%s: %w", s.doing, err)
	}
	if err = s.respond(&id, response); errors.Is(err, errTimeout) {
		go s.insist(&id, response)
		return nil
	}
	return err
}

func (s *service) respond(id *C.rmw_request_id_t, response []byte) error {
	return s.node.whileOpen(func() error {
		return s.kind.response.send(s.doing, response, func(m unsafe.Pointer) C.rcl_ret_t { return C.rcl_send_response(s.handle, id, m) })
	})
}

// insist responds to a request that came before its caller's reader was discovered.
// The middleware waits only 0.1 s for that, and the caller would wait for ever.
func (s *service) insist(id *C.rmw_request_id_t, response []byte) {
	err := errTimeout
	for began := time.Now(); errors.Is(err, errTimeout) && time.Since(began) < responsePatience; {
		time.Sleep(responsePause)
		err = s.respond(id, response)
	}
	if err != nil {
		s.node.Log(ros.Error, err.Error())
	}
}
