package node

import (
	"sync/atomic"
	"time"

	"orchard/apple_detector/ros"
	"orchard/apple_detector/ros/cdr"
	"orchard/apple_detector/ros/msgs"
)

// clock gives ROS time. It only stamps reports: results carry their image's
// stamp, so detection is the same with any clock or none.
type clock struct {
	ros          ros.Node
	subscription ros.Subscription
	simulated    atomic.Pointer[msgs.Time] // nil on system time.
}

func (c *clock) now() msgs.Time {
	if t := c.simulated.Load(); t != nil {
		return *t
	}
	return msgs.TimeAt(time.Now().UnixNano())
}

// awaited reports whether time is simulated and has not begun.
func (c *clock) awaited() bool {
	return c.now() == msgs.Time{}
}

func (c *clock) simulate(on bool) (err error) {
	switch {
	case on && c.subscription == nil:
		c.simulated.Store(&msgs.Time{})
		c.subscription, err = c.ros.Subscribe("/clock", msgs.Clock{}.TypeName(), ros.QoS{Depth: 1}, func(m ros.Received) {
			var tick msgs.Clock
			if cdr.Unmarshal(m.Data, &tick) == nil {
				c.simulated.Store(&tick.Clock)
			}
			m.Recycle()
		})
	case !on:
		c.simulated.Store(nil)
		if c.subscription != nil {
			err, c.subscription = c.subscription.Close(), nil
		}
	}
	return err
}
