//go:build ros

package rcl

// #include "shim.h"
import "C"

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"orchard/apple_detector/paramfile"
)

func initContext(context *C.rcl_context_t, args []string) error {
	argv := make([]*C.char, len(args))
	for i, arg := range args {
		argv[i] = C.CString(arg)
		defer free(argv[i])
	}
	options := C.rcl_get_zero_initialized_init_options()
	err := call("starting ROS", func() C.rcl_ret_t { return C.rcl_init_options_init(&options, C.rcutils_get_default_allocator()) })
	if err != nil {
		return err
	}
	return errors.Join(
		call("starting ROS", func() C.rcl_ret_t { return C.rcl_init(C.int(len(argv)), &argv[0], &options, context) }),
		call("starting ROS", func() C.rcl_ret_t { return C.rcl_init_options_fini(&options) }))
}

// refuseUnparsed names the arguments that rcl made nothing of, since a setting
// that is silently dropped gives wrong results.
func refuseUnparsed(parsed *C.rcl_arguments_t, args []string) error {
	allocator := C.rcutils_get_default_allocator()
	var inside, outside *C.int
	err := errors.Join(
		call("reading arguments", func() C.rcl_ret_t { return C.rcl_arguments_get_unparsed_ros(parsed, allocator, &inside) }),
		call("reading arguments", func() C.rcl_ret_t { return C.rcl_arguments_get_unparsed(parsed, allocator, &outside) }))
	defer free(inside)
	defer free(outside)
	if err != nil {
		return err
	}
	var unknown []string
	for _, i := range slices.Concat(
		unsafe.Slice(inside, C.rcl_arguments_get_count_unparsed_ros(parsed)),
		unsafe.Slice(outside, C.rcl_arguments_get_count_unparsed(parsed))) {
		if i > 0 { // Not the program's name.
			unknown = append(unknown, args[i])
		}
	}
	if unknown != nil {
		return fmt.Errorf("unknown arguments %q; settings are given as --ros-args -p NAME:=VALUE", unknown)
	}
	return nil
}

func readOverrides(parsed *C.rcl_arguments_t) (paramfile.Table, error) {
	var table *C.rcl_params_t
	err := call("reading parameters", func() C.rcl_ret_t { return C.rcl_arguments_get_param_overrides(parsed, &table) })
	if err != nil || table == nil {
		return nil, err
	}
	defer C.rcl_yaml_node_struct_fini(table)
	var overrides paramfile.Table
	patterns := unsafe.Slice(table.node_names, table.num_nodes)
	for i, section := range unsafe.Slice(table.params, table.num_nodes) {
		overrides = append(overrides, paramfile.Section{Pattern: C.GoString(patterns[i])})
		values := unsafe.Slice(section.parameter_values, section.num_params)
		for j, name := range unsafe.Slice(section.parameter_names, section.num_params) {
			parameter := paramfile.Parameter{Name: C.GoString(name), Value: goValue(values[j]), Origin: "at start-up"}
			overrides[i].Parameters = append(overrides[i].Parameters, parameter)
		}
	}
	return overrides, nil
}

func goValue(v C.rcl_variant_t) any {
	switch {
	case v.bool_value != nil:
		return bool(*v.bool_value)
	case v.integer_value != nil:
		return int64(*v.integer_value)
	case v.double_value != nil:
		return float64(*v.double_value)
	case v.string_value != nil:
		return C.GoString(v.string_value)
	case v.bool_array_value != nil:
		return goSlice[bool](unsafe.Pointer(v.bool_array_value.values), v.bool_array_value.size)
	case v.integer_array_value != nil:
		return goSlice[int64](unsafe.Pointer(v.integer_array_value.values), v.integer_array_value.size)
	case v.double_array_value != nil:
		return goSlice[float64](unsafe.Pointer(v.double_array_value.values), v.double_array_value.size)
	case v.string_array_value != nil:
		return goStrings(v.string_array_value)
	}
	return nil
}

func goSlice[T any](values unsafe.Pointer, size C.size_t) []T {
	return slices.Clone(unsafe.Slice((*T)(values), size))
}
