// Package settings declares every setting once, as a tagged struct field.
// ROS descriptors, validation, the default YAML and the documentation's table
// all come from these declarations.
//
// The tags are:
//
//	name     the parameter's name; on a struct, the prefix of its fields' names
//	default  the default value, as YAML
//	range    "low,high", both inclusive; required on numbers
//	choices  the legal strings, separated by commas
//	unit     the unit, if any
//	fixed    "true" if it can be set only at start-up
//	help     what it does, and what changing it trades
//
// A field is a bool, int, float64, string, []float64 or []string. A group may
// have a method "check() error" for rules that span its fields.
package settings

import "fmt"

// Settings is one complete, copyable set of values. Lists are replaced, never
// changed in place, so copies may share them.
type Settings struct {
	Detect
	Node
	Locate
	Track Track `name:"track"`
	Plan  Plan  `name:"plan"`

	MoveIt MoveIt `name:"moveit"`
}

// The values of Detect.Pipeline and Detect.Proposals.
const (
	PipelineYoung      = "young"
	PipelineOverlapped = "overlapped"
	ProposalsNetwork   = "network"
	ProposalsColour    = "colour"
)

// Detect holds all that decides which circles a frame gives. It is comparable.
type Detect struct {
	Pipeline  string  `name:"pipeline" default:"overlapped" choices:"young,overlapped" help:"The fruit to find: young for green fruit on green leaves, overlapped for ripe fruit."`
	Proposals string  `name:"proposals" default:"network" choices:"network,colour" help:"What says where to look: the embedded network, or the published colour method."`
	MinRadius float64 `name:"min_radius" default:"10" range:"4,2000" unit:"px" help:"The smallest fruit to report. Raising it saves time."`
	MaxRadius float64 `name:"max_radius" default:"300" range:"4,2000" unit:"px" help:"The largest fruit to report."`
	MinScore  float64 `name:"min_score" default:"0.5" range:"0,1" help:"The lowest score to report. Raising it trades missed fruit for fewer false ones."`
	MaxFruit  int     `name:"max_fruit" default:"1000" range:"1,5000" help:"The most fruit to report in a frame; those with the best scores are kept."`
	Threads   int     `name:"threads" default:"2" range:"1,64" help:"The most threads that work on one frame."`

	Young      Young      `name:"young"`
	Overlapped Overlapped `name:"overlapped"`
	Network    Network    `name:"network"`
}

func (d Detect) check() error {
	if d.MinRadius > d.MaxRadius {
		return fmt.Errorf("min_radius (%g) must not exceed max_radius (%g)", d.MinRadius, d.MaxRadius)
	}
	return nil
}
