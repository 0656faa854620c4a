package msgs

// The parameter services of a node.
const (
	GetParameters           Service[ParameterNames, GetParametersResponse]                 = "rcl_interfaces/srv/GetParameters"
	GetParameterTypes       Service[ParameterNames, GetParameterTypesResponse]             = "rcl_interfaces/srv/GetParameterTypes"
	DescribeParameters      Service[ParameterNames, DescribeParametersResponse]            = "rcl_interfaces/srv/DescribeParameters"
	ListParameters          Service[ListParametersRequest, ListParametersResponse]         = "rcl_interfaces/srv/ListParameters"
	SetParameters           Service[SetParametersRequest, SetParametersResponse]           = "rcl_interfaces/srv/SetParameters"
	SetParametersAtomically Service[SetParametersRequest, SetParametersAtomicallyResponse] = "rcl_interfaces/srv/SetParametersAtomically"
)

// The values of ParameterValue.Type.
const (
	ParameterNotSet uint8 = iota
	ParameterBool
	ParameterInteger
	ParameterDouble
	ParameterString
	ParameterByteArray
	ParameterBoolArray
	ParameterIntegerArray
	ParameterDoubleArray
	ParameterStringArray
)

// ParameterValue holds a value in the one field that Type names.
type ParameterValue struct {
	Type              uint8
	BoolValue         bool
	IntegerValue      int64
	DoubleValue       float64
	StringValue       string
	ByteArrayValue    []byte
	BoolArrayValue    []bool
	IntegerArrayValue []int64
	DoubleArrayValue  []float64
	StringArrayValue  []string
}

// Parameter is a named value.
type Parameter struct {
	Name  string
	Value ParameterValue
}

// ParameterDescriptor says what a parameter is for and what it may hold.
type ParameterDescriptor struct {
	Name                  string
	Type                  uint8
	Description           string
	AdditionalConstraints string
	ReadOnly              bool
	DynamicTyping         bool
	FloatingPointRange    *FloatingPointRange
	IntegerRange          *IntegerRange
}

// FloatingPointRange includes both its ends.
type FloatingPointRange struct {
	FromValue, ToValue, Step float64
}

// IntegerRange includes both its ends.
type IntegerRange struct {
	FromValue, ToValue int64
	Step               uint64
}

// ParameterEvent announces new and changed parameters.
type ParameterEvent struct {
	Stamp             Time
	Node              string
	NewParameters     []Parameter
	ChangedParameters []Parameter
	DeletedParameters []Parameter
}

// TypeName implements Message.
func (ParameterEvent) TypeName() string { return "rcl_interfaces/msg/ParameterEvent" }

// ParameterNames asks about some parameters.
type ParameterNames struct {
	Names []string
}

// GetParametersResponse holds their values.
type GetParametersResponse struct {
	Values []ParameterValue
}

// GetParameterTypesResponse holds their types.
type GetParameterTypesResponse struct {
	Types []uint8
}

// DescribeParametersResponse holds their descriptors.
type DescribeParametersResponse struct {
	Descriptors []ParameterDescriptor
}

// ListParametersRequest asks for names under some prefixes; a Depth of 0 is unlimited.
type ListParametersRequest struct {
	Prefixes []string
	Depth    uint64
}

// ListParametersResponse holds the names found.
type ListParametersResponse struct {
	Result ListParametersResult
}

// ListParametersResult holds names, and each one's parent once.
type ListParametersResult struct {
	Names, Prefixes []string
}

// SetParametersRequest holds new values.
type SetParametersRequest struct {
	Parameters []Parameter
}

// SetParametersResponse holds a result for each.
type SetParametersResponse struct {
	Results []SetParametersResult
}

// SetParametersAtomicallyResponse holds one result for all.
type SetParametersAtomicallyResponse struct {
	Result SetParametersResult
}

// SetParametersResult says whether a change was made, or why not.
type SetParametersResult struct {
	Successful bool
	Reason     string
}
