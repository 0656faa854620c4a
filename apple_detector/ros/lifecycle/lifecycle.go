// Package lifecycle makes a node a managed one, with the states, numbers and
// services that lifecycle_msgs defines.
package lifecycle

import (
	"errors"
	"fmt"
	"slices"

	"orchard/apple_detector/ros"
	"orchard/apple_detector/ros/msgs"
)

// The states in which a node rests.
var (
	Unconfigured = msgs.State{ID: 1, Label: "unconfigured"}
	Inactive     = msgs.State{ID: 2, Label: "inactive"}
	Active       = msgs.State{ID: 3, Label: "active"}
	Finalized    = msgs.State{ID: 4, Label: "finalized"}
)

// step is a transition that can be asked for. It passes through a state of its
// own, and leaves that by transition succeeded, or back by the next number.
type step struct {
	msgs.Transition
	from, through, to msgs.State
	succeeded         uint8
}

var (
	shuttingDown = msgs.State{ID: 12, Label: "shuttingdown"}

	steps = []step{
		{msgs.Transition{ID: 1, Label: "configure"}, Unconfigured, msgs.State{ID: 10, Label: "configuring"}, Inactive, 10},
		{msgs.Transition{ID: 2, Label: "cleanup"}, Inactive, msgs.State{ID: 11, Label: "cleaningup"}, Unconfigured, 20},
		{msgs.Transition{ID: 3, Label: "activate"}, Inactive, msgs.State{ID: 13, Label: "activating"}, Active, 30},
		{msgs.Transition{ID: 4, Label: "deactivate"}, Active, msgs.State{ID: 14, Label: "deactivating"}, Inactive, 40},
		{msgs.Transition{ID: 5, Label: "shutdown"}, Unconfigured, shuttingDown, Finalized, 50},
		{msgs.Transition{ID: 6, Label: "shutdown"}, Inactive, shuttingDown, Finalized, 50},
		{msgs.Transition{ID: 7, Label: "shutdown"}, Active, shuttingDown, Finalized, 50},
	}
)

func (s step) begin() msgs.TransitionDescription {
	return msgs.TransitionDescription{Transition: s.Transition, StartState: s.from, GoalState: s.through}
}

func (s step) end(success bool) msgs.TransitionDescription {
	if success {
		return msgs.TransitionDescription{Transition: msgs.Transition{ID: s.succeeded, Label: "transition_success"}, StartState: s.through, GoalState: s.to}
	}
	back := s.from
	if s.to == Finalized { // There is no way back from shutting down.
		back = Finalized
	}
	return msgs.TransitionDescription{Transition: msgs.Transition{ID: s.succeeded + 1, Label: "transition_failure"}, StartState: s.through, GoalState: back}
}

// Machine is a node's state. It belongs to the node's callbacks.
type Machine struct {
	state  msgs.State
	enter  func(msgs.State) error
	events *ros.Publisher[msgs.TransitionEvent]
}

// Serve starts an unconfigured machine. It calls enter with each state to rest
// in, and stays where it is if that fails.
func Serve(node ros.Node, enter func(msgs.State) error) (*Machine, error) {
	events, err := ros.Advertise[msgs.TransitionEvent](node, "~/transition_event", ros.QoS{Reliable: true, Depth: 10})
	m := &Machine{Unconfigured, enter, events}
	return m, errors.Join(err,
		ros.Serve(node, "~/change_state", msgs.ChangeState, func(r msgs.ChangeStateRequest) msgs.ChangeStateResponse {
			err := m.Change(r.Transition)
			if err != nil {
				node.Log(ros.Warn, err.Error())
			}
			return msgs.ChangeStateResponse{Success: err == nil}
		}),
		ros.Serve(node, "~/get_state", msgs.GetState, func(msgs.Empty) msgs.GetStateResponse {
			return msgs.GetStateResponse{CurrentState: m.state}
		}),
		ros.Serve(node, "~/get_available_states", msgs.GetAvailableStates, func(msgs.Empty) (r msgs.GetAvailableStatesResponse) {
			for _, t := range graph() {
				r.AvailableStates = appendNew(r.AvailableStates, t.StartState, t.GoalState)
			}
			return r
		}),
		ros.Serve(node, "~/get_available_transitions", msgs.GetAvailableTransitions, func(msgs.Empty) msgs.GetAvailableTransitionsResponse {
			elsewhere := func(t msgs.TransitionDescription) bool { return t.StartState != m.state }
			return msgs.GetAvailableTransitionsResponse{AvailableTransitions: slices.DeleteFunc(graph(), elsewhere)}
		}),
		ros.Serve(node, "~/get_transition_graph", msgs.GetAvailableTransitions, func(msgs.Empty) msgs.GetAvailableTransitionsResponse {
			return msgs.GetAvailableTransitionsResponse{AvailableTransitions: graph()}
		}))
}

// Change makes a transition, named by its label or, if that is empty, its id.
func (m *Machine) Change(t msgs.Transition) error {
	i := slices.IndexFunc(steps, func(s step) bool {
		return s.from == m.state && (s.Label == t.Label || t.Label == "" && s.ID == t.ID)
	})
	if i < 0 {
		return fmt.Errorf("no transition %q (id %d) leaves the state %s", t.Label, t.ID, m.state.Label)
	}
	errBegin := m.pass(steps[i].begin())
	errEnter := m.enter(steps[i].to)
	return errors.Join(errBegin, errEnter, m.pass(steps[i].end(errEnter == nil)))
}

func (m *Machine) pass(t msgs.TransitionDescription) error {
	m.state = t.GoalState
	return m.events.Publish(msgs.TransitionEvent{Transition: t.Transition, StartState: t.StartState, GoalState: t.GoalState})
}

func graph() []msgs.TransitionDescription {
	var all []msgs.TransitionDescription
	for _, s := range steps {
		all = appendNew(all, s.begin(), s.end(true), s.end(false))
	}
	return all
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
