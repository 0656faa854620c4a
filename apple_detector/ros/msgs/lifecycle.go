package msgs

// The services of a managed node.
const (
	ChangeState             Service[ChangeStateRequest, ChangeStateResponse] = "lifecycle_msgs/srv/ChangeState"
	GetState                Service[Empty, GetStateResponse]                 = "lifecycle_msgs/srv/GetState"
	GetAvailableStates      Service[Empty, GetAvailableStatesResponse]       = "lifecycle_msgs/srv/GetAvailableStates"
	GetAvailableTransitions Service[Empty, GetAvailableTransitionsResponse]  = "lifecycle_msgs/srv/GetAvailableTransitions"
)

// State is a state of a managed node.
type State struct {
	ID    uint8
	Label string
}

// Transition is a step between two states.
type Transition struct {
	ID    uint8
	Label string
}

// TransitionDescription is a transition with its two ends.
type TransitionDescription struct {
	Transition Transition
	StartState State
	GoalState  State
}

// ChangeStateRequest names a transition by label or, failing that, by id.
type ChangeStateRequest struct {
	Transition Transition
}

// ChangeStateResponse says whether the transition was made.
type ChangeStateResponse struct {
	Success bool
}

// GetStateResponse holds the present state.
type GetStateResponse struct {
	CurrentState State
}

// GetAvailableStatesResponse lists every state.
type GetAvailableStatesResponse struct {
	AvailableStates []State
}

// GetAvailableTransitionsResponse lists transitions.
type GetAvailableTransitionsResponse struct {
	AvailableTransitions []TransitionDescription
}

// TransitionEvent announces a transition. As in rcl, Timestamp is left 0, which
// also suits the distributions after Kilted, where those eight bytes are a Time.
type TransitionEvent struct {
	Timestamp  uint64
	Transition Transition
	StartState State
	GoalState  State
}

// TypeName implements Message.
func (TransitionEvent) TypeName() string { return "lifecycle_msgs/msg/TransitionEvent" }
