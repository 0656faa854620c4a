package msgs

// DiagnosticArray is a report on /diagnostics.
type DiagnosticArray struct {
	Header Header
	Status []DiagnosticStatus
}

// TypeName implements Message.
func (DiagnosticArray) TypeName() string { return "diagnostic_msgs/msg/DiagnosticArray" }

// DiagnosticStatus is the health of one component.
type DiagnosticStatus struct {
	Level      uint8
	Name       string
	Message    string
	HardwareID string
	Values     []KeyValue
}

// The values of DiagnosticStatus.Level.
const (
	DiagnosticOK uint8 = iota
	DiagnosticWarn
	DiagnosticError
)

// KeyValue is one figure of a DiagnosticStatus.
type KeyValue struct {
	Key, Value string
}
