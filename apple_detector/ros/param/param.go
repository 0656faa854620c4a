// Package param makes the settings into a node's parameters, which behave as in
// rclcpp, except that whole numbers serve for doubles and NaN is refused.
package param

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"strings"

	"orchard/apple_detector/paramfile"
	"orchard/apple_detector/ros"
	"orchard/apple_detector/ros/msgs"
	"orchard/apple_detector/settings"
)

// Values is all that can change while the node runs.
type Values struct {
	settings.Settings
	UseSimTime bool
}

const useSimTime = "use_sim_time"

// Server holds a node's parameters. Once serving, it belongs to the node's callbacks.
type Server struct {
	node      ros.Node
	overrides []paramfile.Parameter
	values    Values
	declared  map[string]parameter

	apply  func(Values) error
	now    func() msgs.Time
	events *ros.Publisher[msgs.ParameterEvent]
}

type parameter struct {
	descriptor msgs.ParameterDescriptor
	get        func() any
}

// Read returns the parameters as the command line and its files set them.
func Read(node ros.Node) (*Server, error) {
	s := &Server{node: node, overrides: node.Overrides().For(node.Name()), declared: map[string]parameter{}}
	for _, d := range settings.Declarations() {
		s.declared[d.Name] = parameter{describe(d), func() any { return s.values.Get(d) }}
	}
	ours := paramfile.Section{Pattern: "/**"}
	for _, o := range s.overrides {
		if _, ok := s.declared[o.Name]; ok {
			ours.Parameters = append(ours.Parameters, o)
		}
	}
	var err error
	if s.values.Settings, err = (paramfile.Table{ours}).Settings(node.Name()); err != nil {
		return nil, err
	}
	s.values.UseSimTime, err = Fixed(s, useSimTime, false, "Take the time from /clock.")
	changeable := s.declared[useSimTime].descriptor
	changeable.ReadOnly = false
	s.declared[useSimTime] = parameter{changeable, func() any { return s.values.UseSimTime }}
	return s, err
}

// Values returns the present values.
func (s *Server) Values() Values {
	return s.values
}

// Fixed declares a read-only parameter that is no setting, and returns its value.
func Fixed[T bool | int64 | string](s *Server, name string, value T, help string) (T, error) {
	for _, o := range s.overrides {
		if o.Name != name {
			continue
		}
		given, ok := o.Value.(T)
		if !ok {
			return value, fmt.Errorf("%s must be of type %T, not %v", name, value, o.Value)
		}
		value = given
	}
	descriptor := msgs.ParameterDescriptor{Name: name, Type: toWire(value).Type, Description: help, ReadOnly: true}
	s.declared[name] = parameter{descriptor, func() any { return value }}
	return value, nil
}

// warnOfUnused names what was given to no effect. That is no error, since a
// file may serve other nodes too.
func (s *Server) warnOfUnused() {
	for _, o := range s.overrides {
		if _, ok := s.declared[o.Name]; !ok {
			s.node.Log(ros.Warn, "Ignoring "+unknown(o.Name).Error())
		}
	}
	for _, section := range s.node.Overrides() {
		name := s.node.Name()
		if strings.TrimPrefix(section.Pattern, "/") == path.Base(name) && !paramfile.Matches(section.Pattern, name) {
			s.node.Log(ros.Warn, fmt.Sprintf(`Ignoring the parameters under %q, since this node is %s; put them under "/**"`, section.Pattern, name))
		}
	}
}

func unknown(name string) error {
	if strings.HasPrefix(name, qosPrefix) {
		return fmt.Errorf("unknown parameter %q; `ros2 param list` shows the topics and policies that can be overridden", name)
	}
	if strings.EqualFold(strings.ReplaceAll(name, "_", ""), "usesimtime") {
		return fmt.Errorf("unknown parameter %q; the nearest is %q", name, useSimTime)
	}
	_, err := settings.Lookup(name)
	return err
}

// set makes all the changes, or says why not and makes none.
func (s *Server) set(changes []msgs.Parameter) msgs.SetParametersResult {
	if err := s.change(changes); err != nil {
		return msgs.SetParametersResult{Reason: strings.ToValidUTF8(err.Error(), "?")}
	}
	event := msgs.ParameterEvent{}
	for _, c := range changes {
		event.ChangedParameters = append(event.ChangedParameters, s.present(c.Name))
	}
	s.announce(event)
	return msgs.SetParametersResult{Successful: true}
}

func (s *Server) change(changes []msgs.Parameter) error {
	if len(changes) == 0 {
		return errors.New("the list of parameters is empty")
	}
	next := s.values
	for _, c := range changes {
		p, ok := s.declared[c.Name]
		if !ok {
			return fmt.Errorf("parameter '%s' cannot be set because it was not declared: %w", c.Name, unknown(c.Name))
		}
		if p.descriptor.ReadOnly {
			return fmt.Errorf("parameter '%s' cannot be set because it is read-only", c.Name)
		}
		if err := next.set(c.Name, fromWire(c.Value, reflect.TypeOf(p.get()))); err != nil {
			return err
		}
	}
	if err := next.Check(); err != nil {
		return err
	}
	if err := s.apply(next); err != nil {
		return err
	}
	s.values = next
	return nil
}

func (v *Values) set(name string, value any) error {
	if name != useSimTime {
		return v.Set(name, value)
	}
	on, ok := value.(bool)
	if !ok {
		return fmt.Errorf("%s must be a bool, not %v", name, value)
	}
	v.UseSimTime = on
	return nil
}

func (s *Server) present(name string) msgs.Parameter {
	return msgs.Parameter{Name: name, Value: toWire(s.declared[name].get())}
}

func (s *Server) announce(event msgs.ParameterEvent) {
	event.Stamp, event.Node = s.now(), s.node.Name()
	if err := s.events.Publish(event); err != nil {
		s.node.Log(ros.Error, err.Error())
	}
}
