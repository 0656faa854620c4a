package node

import (
	"errors"

	"orchard/apple_detector/moveit"
	"orchard/apple_detector/ros"
	"orchard/apple_detector/ros/msgs"
)

// openPicking serves the commands of a pick, which work with or without MoveIt,
// and returns the output that passes their effect on to it.
func openPicking(n *node) (output, error) {
	tracker := n.engine.Tracker()
	scene := moveit.New(tracker, n.ros.Name())
	planner := newPlanner(n, scene)
	done := func(err error) msgs.Outcome {
		if err != nil {
			return msgs.Outcome{Message: err.Error()}
		}
		planner.hurry()
		return msgs.Outcome{Success: true}
	}
	return planner, errors.Join(
		ros.Serve(n.ros, "~/reserve", msgs.Reserve, func(r msgs.FruitID) msgs.ReserveResponse {
			object, err := scene.Reserve(r.ID)
			if outcome := done(err); !outcome.Success {
				return msgs.ReserveResponse{Message: outcome.Message}
			}
			return msgs.ReserveResponse{Success: true, PositionFrame: object.Frame, Position: &object.Centre, Diameter: 2 * object.Radius}
		}),
		ros.Serve(n.ros, "~/release", msgs.Release, func(r msgs.FruitID) msgs.Outcome {
			return done(tracker.Release(r.ID))
		}),
		ros.Serve(n.ros, "~/report", msgs.Report, func(r msgs.ReportRequest) msgs.Outcome {
			return done(tracker.Report(r.ID, r.Outcome))
		}),
		ros.Serve(n.ros, "~/freeze", msgs.Freeze, func(r msgs.SetBoolRequest) msgs.Outcome {
			tracker.Freeze(r.Data)
			return done(nil)
		}),
		ros.Serve(n.ros, "~/clear", msgs.Clear, func(msgs.Empty) msgs.Outcome {
			tracker.Clear()
			return done(nil)
		}))
}
