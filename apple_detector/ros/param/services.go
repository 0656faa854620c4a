package param

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"orchard/apple_detector/ros"
	"orchard/apple_detector/ros/msgs"
)

// Serve offers the six services and announces every parameter; declare them all
// first. A change is made only if apply accepts it.
func (s *Server) Serve(now func() msgs.Time, apply func(Values) error) error {
	s.now, s.apply = now, apply
	const topic = "/parameter_events"
	qos, err := s.PublisherQoS(topic, ros.QoS{Reliable: true, Depth: 1000})
	if err != nil {
		return err
	}
	if s.events, err = ros.Advertise[msgs.ParameterEvent](s.node, topic, qos); err != nil {
		return err
	}
	s.warnOfUnused()
	for _, name := range s.names() {
		s.announce(msgs.ParameterEvent{NewParameters: []msgs.Parameter{s.present(name)}})
	}
	return errors.Join(
		ros.Serve(s.node, "~/get_parameters", msgs.GetParameters, func(r msgs.ParameterNames) msgs.GetParametersResponse {
			return msgs.GetParametersResponse{Values: each(s, r.Names, func(p parameter) msgs.ParameterValue { return toWire(p.get()) })}
		}),
		ros.Serve(s.node, "~/get_parameter_types", msgs.GetParameterTypes, func(r msgs.ParameterNames) msgs.GetParameterTypesResponse {
			return msgs.GetParameterTypesResponse{Types: each(s, r.Names, func(p parameter) uint8 { return p.descriptor.Type })}
		}),
		ros.Serve(s.node, "~/describe_parameters", msgs.DescribeParameters, func(r msgs.ParameterNames) msgs.DescribeParametersResponse {
			return msgs.DescribeParametersResponse{Descriptors: each(s, r.Names, func(p parameter) msgs.ParameterDescriptor { return p.descriptor })}
		}),
		ros.Serve(s.node, "~/list_parameters", msgs.ListParameters, func(r msgs.ListParametersRequest) msgs.ListParametersResponse {
			return msgs.ListParametersResponse{Result: list(s.names(), r)}
		}),
		ros.Serve(s.node, "~/set_parameters", msgs.SetParameters, func(r msgs.SetParametersRequest) (response msgs.SetParametersResponse) {
			for one := range slices.Chunk(r.Parameters, 1) {
				response.Results = append(response.Results, s.set(one))
			}
			return response
		}),
		ros.Serve(s.node, "~/set_parameters_atomically", msgs.SetParametersAtomically, func(r msgs.SetParametersRequest) msgs.SetParametersAtomicallyResponse {
			return msgs.SetParametersAtomicallyResponse{Result: s.set(r.Parameters)}
		}))
}

func (s *Server) names() []string {
	return slices.Sorted(maps.Keys(s.declared))
}

// each answers for every name or, as rclcpp does, for none if any is unknown.
func each[T any](s *Server, names []string, answer func(parameter) T) []T {
	var answers []T
	for _, name := range names {
		p, ok := s.declared[name]
		if !ok {
			return nil
		}
		answers = append(answers, answer(p))
	}
	return answers
}

func list(names []string, request msgs.ListParametersRequest) msgs.ListParametersResult {
	shallow := func(rest string) bool {
		return request.Depth == 0 || uint64(strings.Count(rest, ".")) < request.Depth
	}
	var result msgs.ListParametersResult
	for _, name := range names {
		under := func(prefix string) bool {
			rest, ok := strings.CutPrefix(name, prefix+".")
			return name == prefix || ok && shallow(rest)
		}
		if wanted := len(request.Prefixes) == 0 && shallow(name) || slices.ContainsFunc(request.Prefixes, under); !wanted {
			continue
		}
		result.Names = append(result.Names, name)
		if dot := strings.LastIndex(name, "."); dot >= 0 && !slices.Contains(result.Prefixes, name[:dot]) {
			result.Prefixes = append(result.Prefixes, name[:dot])
		}
	}
	return result
}
