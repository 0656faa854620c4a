package settings

import "fmt"

// Plan holds the settings of the pick order and approach.
type Plan struct {
	MinRange    float64   `name:"min_range" default:"0" range:"0,100" unit:"m" help:"Fruit nearer to the camera is held back."`
	MaxRange    float64   `name:"max_range" default:"3" range:"0,100" unit:"m" help:"Fruit farther from the camera is held back."`
	Workspace   []float64 `name:"workspace" default:"[]" range:"-1e7,1e7" unit:"m" help:"The lowest x, y and z, then the highest, in position_frame. Fruit outside, such as windfalls, is held back. Empty for no limit."`
	MinDiameter float64   `name:"min_diameter" default:"0" range:"0,1" unit:"m" help:"Smaller fruit is held back."`
	MaxDiameter float64   `name:"max_diameter" default:"0.15" range:"0,1" unit:"m" help:"Larger fruit is held back."`
	MinRedness  float64   `name:"min_redness" default:"-1" range:"-1,1" help:"Fruit whose mean colour has a lower (R - G) / (R + G) is held back as unripe. Green is below 0."`
	MinVisible  float64   `name:"min_visible" default:"0.4" range:"0,1" help:"Fruit with a lower visible_fraction is held back."`
	MaxStddev   float64   `name:"max_stddev" default:"0.015" range:"0,10" unit:"m" help:"Fruit whose position is less certain (the root of its three variances' sum) is held back."`

	ClusterGap     float64 `name:"cluster_gap" default:"0.025" range:"0,0.5" unit:"m" help:"Fruit whose surfaces are this near belong to one cluster."`
	GripperWidth   float64 `name:"gripper_width" default:"0.1" range:"0.005,0.5" unit:"m" help:"The open gripper's outer width: the diameter of the corridor that must be free."`
	ApproachLength float64 `name:"approach_length" default:"0.12" range:"0.01,1" unit:"m" help:"From the pre-grasp pose to the fruit's centre."`
	MaxTilt        float64 `name:"max_tilt" default:"45" range:"0,75" unit:"degrees" help:"The most that an approach may turn from the line of sight, to pass an obstacle."`
	MaxUnknown     float64 `name:"max_unknown" default:"0.03" range:"0,1" help:"The share of a corridor's view that depth may leave unknown while it counts as clear. Raising it risks thin obstacles that give no depth."`
}

func (p Plan) check() error {
	switch w := p.Workspace; {
	case p.MinRange > p.MaxRange:
		return fmt.Errorf("plan.min_range (%g) must not exceed plan.max_range (%g)", p.MinRange, p.MaxRange)
	case p.MinDiameter > p.MaxDiameter:
		return fmt.Errorf("plan.min_diameter (%g) must not exceed plan.max_diameter (%g)", p.MinDiameter, p.MaxDiameter)
	case len(w) != 0 && (len(w) != 6 || w[0] > w[3] || w[1] > w[4] || w[2] > w[5]):
		return fmt.Errorf("plan.workspace must be empty, or the lowest x, y and z and then the highest, not %v", w)
	}
	return nil
}
