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

// withArgv calls a C function that takes a command line.
func withArgv(doing string, args []string, function func(C.int, **C.char) C.rcl_ret_t) error {
	argv := make([]*C.char, len(args))
	for i, arg := range args {
		argv[i] = C.CString(arg)
		defer free(argv[i])
	}
	return call(doing, func() C.rcl_ret_t { return function(C.int(len(argv)), unsafe.SliceData(argv)) })
}

func initContext(context *C.rcl_context_t, args []string) error {
	const doing = "starting ROS"
	options := C.rcl_get_zero_initialized_init_options()
	err := call(doing, func() C.rcl_ret_t { return C.rcl_init_options_init(&options, C.rcutils_get_default_allocator()) })
	if err != nil {
		return err
	}
	return errors.Join(
		withArgv(doing, args, func(argc C.int, argv **C.char) C.rcl_ret_t { return C.rcl_init(argc, argv, &options, context) }),
		call(doing, func() C.rcl_ret_t { return C.rcl_init_options_fini(&options) }))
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

// readOverrides has rcl parse each rule and file on its own. Given all at once
// it keeps an earlier integer over a later double, and 20 then 12.5 gives 20.
func readOverrides(args []string) (paramfile.Table, error) {
	var all paramfile.Table
	for i := 1; i < len(args); i++ {
		if flag := args[i-1]; flag == "-p" || flag == "--param" || flag == "--params-file" {
			one, err := parseOverride(flag, args[i])
			if err != nil {
				return nil, err
			}
			all.Merge(one)
		}
	}
	return all, nil
}

func parseOverride(flag, argument string) (paramfile.Table, error) {
	const doing = "reading parameters"
	parsed := C.rcl_get_zero_initialized_arguments()
	err := withArgv(doing, []string{"--ros-args", flag, argument}, func(argc C.int, argv **C.char) C.rcl_ret_t {
		return C.rcl_parse_arguments(argc, argv, C.rcutils_get_default_allocator(), &parsed)
	})
	if err != nil {
		return nil, err
	}
	var table *C.rcl_params_t
	err = errors.Join(
		call(doing, func() C.rcl_ret_t { return C.rcl_arguments_get_param_overrides(&parsed, &table) }),
		call(doing, func() C.rcl_ret_t { return C.rcl_arguments_fini(&parsed) }))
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
			parameter := paramfile.Parameter{Name: C.GoString(name), Value: goValue(values[j]), Origin: flag + " " + argument}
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
