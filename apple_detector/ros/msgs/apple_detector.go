package msgs

import (
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
)

// FruitArray is the fruit of one frame.
type FruitArray struct {
	Header        Header
	PositionFrame string
	Fruits        []fruit.Fruit
}

// TypeName implements Message.
func (FruitArray) TypeName() string { return "apple_detector/msg/FruitArray" }

// The services of a pick.
const (
	Reserve Service[FruitID, ReserveResponse] = "apple_detector/srv/Reserve"
	Release Service[FruitID, Outcome]         = "apple_detector/srv/Release"
	Report  Service[ReportRequest, Outcome]   = "apple_detector/srv/Report"
	Freeze  Service[SetBoolRequest, Outcome]  = "std_srvs/srv/SetBool"
	Clear   Service[Empty, Outcome]           = "std_srvs/srv/Trigger"
)

// FruitID asks about one fruit.
type FruitID struct {
	ID uint64
}

// ReserveResponse holds the reserved fruit's sphere, or says why there is none.
type ReserveResponse struct {
	Success       bool
	Message       string
	PositionFrame string
	Position      *geom.Vec
	Diameter      float64
}

// ReportRequest says how a pick ended: fruit.Picked or fruit.Failed.
type ReportRequest struct {
	ID      uint64
	Outcome fruit.State
}

// SetBoolRequest turns something on or off.
type SetBoolRequest struct {
	Data bool
}

// Outcome says whether a command was carried out, or why not.
type Outcome struct {
	Success bool
	Message string
}
