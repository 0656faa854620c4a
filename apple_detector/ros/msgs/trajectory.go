package msgs

// JointTrajectory is a motion of named joints.
type JointTrajectory struct {
	Header     Header
	JointNames []string
	Points     []JointTrajectoryPoint
}

// JointTrajectoryPoint is one moment of a JointTrajectory.
type JointTrajectoryPoint struct {
	Positions, Velocities, Accelerations, Effort []float64
	TimeFromStart                                Duration
}
