package msgs

import "time"

// Time is a moment of ROS time.
type Time struct {
	Sec     int32
	Nanosec uint32
}

// TypeName implements Message.
func (Time) TypeName() string { return "builtin_interfaces/msg/Time" }

// TimeAt returns the moment so many nanoseconds after the epoch.
func TimeAt(nanoseconds int64) Time {
	t := time.Unix(0, nanoseconds)
	return Time{int32(t.Unix()), uint32(t.Nanosecond())}
}

// Nanoseconds returns the time since the epoch.
func (t Time) Nanoseconds() int64 {
	return int64(t.Sec)*1e9 + int64(t.Nanosec)
}

// Header says when and in which frame something was measured.
type Header struct {
	Stamp   Time
	FrameID string
}

// TypeName implements Message.
func (Header) TypeName() string { return "std_msgs/msg/Header" }

// Clock carries simulated time.
type Clock struct {
	Clock Time
}

// TypeName implements Message.
func (Clock) TypeName() string { return "rosgraph_msgs/msg/Clock" }

// Duration is a span of ROS time.
type Duration Time

// DurationOf returns a span in ROS's form.
func DurationOf(d time.Duration) Duration { return Duration(TimeAt(int64(d))) }
