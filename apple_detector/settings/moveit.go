package settings

import "fmt"

// MoveIt holds the settings of the hand-over to MoveIt.
type MoveIt struct {
	Enabled   bool    `name:"enabled" default:"false" help:"Keep a sphere for each confirmed fruit in move_group's planning scene, and offer ~/plan_grasps. It needs target_frame and moveit_msgs."`
	Namespace string  `name:"namespace" fixed:"true" help:"move_group's namespace, such as /arm, or / for the root. Empty for this node's own."`
	Period    float64 `name:"period" default:"0.5" range:"0.05,60" unit:"s" help:"The time between comparisons of the scene with the fruit."`
	Tolerance float64 `name:"tolerance" default:"0.003" range:"0,1" unit:"m" help:"A sphere is sent again only once its surface has moved by more than this. Each update may abort a motion that passes close by."`
	Padding   float64 `name:"padding" default:"0" range:"0,0.5" unit:"m" help:"Added to each sphere's radius. A padded fruit, once held, may collide with its neighbours."`
	Grasp     Grasp   `name:"grasp"`
}

// Grasp describes the gripper, for moveit_msgs/Grasp.
type Grasp struct {
	Offset   []float64 `name:"offset" default:"[0, 0, 0, 0, 0, 0]" range:"-7,7" help:"The point between the fingers, with z along the approach, in the end effector's parent link: x, y and z in metres, then roll, pitch and yaw in radians, as in URDF."`
	Rolls    int       `name:"rolls" default:"4" range:"1,72" help:"The candidates for each fruit, evenly turned about the approach."`
	Joints   []string  `name:"joints" default:"[]" help:"The gripper's joints. Empty leaves the postures empty."`
	Open     []float64 `name:"open" default:"[]" range:"-1000,1000" help:"Each joint's position before the grasp."`
	Closed   []float64 `name:"closed" default:"[]" range:"-1000,1000" help:"Each joint's position in the grasp."`
	Duration float64   `name:"duration" default:"0.5" range:"0,60" unit:"s" help:"The time that the gripper takes to open or close."`
	MaxForce float64   `name:"max_force" default:"0" range:"0,1000" unit:"N" help:"The most contact force to use. 0 sets no limit."`
}

func (g Grasp) check() error {
	switch {
	case len(g.Offset) != 6:
		return fmt.Errorf("moveit.grasp.offset must be x, y, z, roll, pitch and yaw, not %v", g.Offset)
	case len(g.Open) != len(g.Joints) || len(g.Closed) != len(g.Joints):
		return fmt.Errorf("moveit.grasp.open and moveit.grasp.closed must each hold a position for each of the %d moveit.grasp.joints, not %d and %d",
			len(g.Joints), len(g.Open), len(g.Closed))
	}
	return nil
}
