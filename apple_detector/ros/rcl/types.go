//go:build ros

package rcl

// #include "shim.h"
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"unsafe"
)

// symbol finds something that rosidl generated for a type, in the package's
// library of that generator. Libraries stay loaded for good.
func symbol(typeName, generator, prefix, suffix string) (unsafe.Pointer, error) {
	pkg, _, _ := strings.Cut(typeName, "/")
	library := C.CString("lib" + pkg + "__" + generator + ".so")
	defer free(library)
	handle := C.dlopen(library, C.RTLD_LAZY)
	if handle == nil {
		return nil, fmt.Errorf("cannot load %s: install the ROS package %s (ros-%s-%s), or source the workspace that has it",
			typeName, pkg, cmp.Or(os.Getenv("ROS_DISTRO"), "DISTRO"), strings.ReplaceAll(pkg, "_", "-"))
	}
	name := C.CString(prefix + strings.ReplaceAll(typeName, "/", "__") + suffix)
	defer free(name)
	found := C.dlsym(handle, name)
	if found == nil {
		return nil, fmt.Errorf("the installed %s has no %s", pkg, typeName)
	}
	return found, nil
}

// typeSupport returns the handle of a type; kind is "message" or "service".
func typeSupport[T any](kind, typeName string) (*T, error) {
	const generator = "rosidl_typesupport_c"
	getter, err := symbol(typeName, generator, generator+"__get_"+kind+"_type_support_handle__", "")
	if err != nil {
		return nil, err
	}
	return (*T)(C.call_getter(getter)), nil
}

func messageSupport(typeName string) (*C.rosidl_message_type_support_t, error) {
	return typeSupport[C.rosidl_message_type_support_t]("message", typeName)
}

// serviceType has what it takes to pass requests and responses as C structs,
// since rcl has no serialized form of services.
type serviceType struct {
	support           *C.rosidl_service_type_support_t
	request, response structType
}

func loadService(typeName string) (serviceType, error) {
	support, err := typeSupport[C.rosidl_service_type_support_t]("service", typeName)
	if err != nil {
		return serviceType{}, err
	}
	request, errRequest := loadStruct(typeName + "_Request")
	response, errResponse := loadStruct(typeName + "_Response")
	return serviceType{support, request, response}, errors.Join(errRequest, errResponse)
}

type structType struct {
	support         *C.rosidl_message_type_support_t
	create, destroy unsafe.Pointer
}

func loadStruct(typeName string) (structType, error) {
	support, err := messageSupport(typeName)
	create, errCreate := symbol(typeName, "rosidl_generator_c", "", "__create")
	destroy, errDestroy := symbol(typeName, "rosidl_generator_c", "", "__destroy")
	return structType{support, create, destroy}, errors.Join(err, errCreate, errDestroy)
}

// send gives a C function the struct that data describes.
func (t structType) send(doing string, data []byte, function func(unsafe.Pointer) C.rcl_ret_t) error {
	message := C.call_getter(t.create)
	defer C.call_destroyer(t.destroy, message)
	err := call(doing, func() C.rcl_ret_t { return C.deserialize(start(data), C.size_t(len(data)), t.support, message) })
	if err != nil {
		return err
	}
	return call(doing, func() C.rcl_ret_t { return function(message) })
}

// receive serializes the struct that a C function fills.
func (t structType) receive(doing string, function func(unsafe.Pointer) C.rcl_ret_t) ([]byte, error) {
	message := C.call_getter(t.create)
	defer C.call_destroyer(t.destroy, message)
	if err := call(doing, func() C.rcl_ret_t { return function(message) }); err != nil {
		return nil, err
	}
	return fill(doing, nil, func(buffer *C.uint8_t, capacity C.size_t, out *C.written) C.rcl_ret_t {
		return C.serialize(message, t.support, buffer, capacity, out)
	})
}
