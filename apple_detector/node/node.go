// Package node puts topics, services and parameters around the engine.
//
// Two goroutines do the work. The callbacks hand each message to the feed and
// answer services; the worker takes the newest frame from the feed, runs the
// engine and passes the result to the outputs. So services answer, and stale
// frames are dropped, while a frame is in work.
package node

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"orchard/apple_detector/engine"
	"orchard/apple_detector/ros"
	"orchard/apple_detector/ros/feed"
	"orchard/apple_detector/ros/lifecycle"
	"orchard/apple_detector/ros/msgs"
	"orchard/apple_detector/ros/param"
)

// StopTime is the longest that Run goes on once its context has ended.
const StopTime = 1200 * time.Millisecond

// node holds the parts. What is not safe for concurrent use belongs to the callbacks.
type node struct {
	ros        ros.Node
	parameters *param.Server
	engine     *engine.Engine
	feed       *feed.Feed
	clock      clock
	inputs     inputs
	outputs    []output
	health     health

	started time.Time
	active  atomic.Bool
	arrived chan struct{} // Wakes the worker.
}

// Run runs the node until the context ends.
func Run(ctx context.Context, link ros.Node) error {
	parameters, err := param.Read(link)
	if err != nil {
		return err
	}
	settings := parameters.Values().Settings
	n := &node{
		ros: link, parameters: parameters, feed: feed.New(settings, feed.Newest),
		clock: clock{ros: link}, started: time.Now(), arrived: make(chan struct{}, 1),
	}
	if n.engine, err = engine.New(settings); err != nil {
		return err
	}
	if err := n.open(); err != nil {
		return err
	}

	// Callbacks outlast the worker, since outputs may call services as they close.
	spinning, stopSpinning := context.WithCancel(context.WithoutCancel(ctx))
	defer stopSpinning()
	worked := make(chan struct{})
	go func() {
		defer close(worked)
		n.work(ctx)
	}()
	go func() {
		defer stopSpinning()
		n.tick(ctx)
		n.close(spinning, worked)
	}()
	if err := link.Spin(spinning); err != nil {
		return err
	}
	select {
	case <-worked:
		n.engine.Close()
	default: // A slow frame is still using it.
	}
	return nil
}

func (n *node) open() error {
	if err := errors.Join(n.openInputs(), n.openOutputs(), n.openDiagnostics()); err != nil {
		return err
	}
	describe, err := param.Fixed(n.parameters, "start_type_description_service", true, "Offer ~/get_type_description.")
	if describe && err == nil {
		err = n.ros.DescribeTypes()
	}
	if err != nil {
		return err
	}
	values := n.parameters.Values()
	if err := n.configure(values); err != nil {
		return err
	}
	if err := n.parameters.Serve(n.clock.now, n.reconfigure); err != nil {
		return err
	}
	machine, err := lifecycle.Serve(n.ros, n.enter)
	if err != nil {
		return err
	}
	n.ros.OnGraphChange(n.refreshInputs)
	if !values.Autostart {
		n.ros.Log(ros.Info, "Waiting to be configured and activated, since autostart is false")
		return nil
	}
	if err := machine.Change(msgs.Transition{Label: "configure"}); err != nil {
		return err
	}
	return machine.Change(msgs.Transition{Label: "activate"})
}

// reconfigure applies changed parameters everywhere or, if any part refuses, nowhere.
func (n *node) reconfigure(values param.Values) error {
	if err := n.configure(values); err != nil {
		return errors.Join(err, n.configure(n.parameters.Values()))
	}
	return nil
}

func (n *node) configure(values param.Values) error {
	n.inputs.needTransforms = values.TargetFrame != ""
	if err := errors.Join(n.updateInputs(), n.clock.simulate(values.UseSimTime)); err != nil {
		return err
	}
	for _, o := range n.outputs {
		if err := o.configure(values.Settings); err != nil {
			return err
		}
	}
	// Last, so that no frame is processed with settings that are then refused.
	if err := n.engine.Configure(values.Settings); err != nil {
		return err
	}
	n.feed.Configure(values.Settings)
	return nil
}

// enter starts or stops the flow of frames for a lifecycle state.
func (n *node) enter(state msgs.State) error {
	active := state == lifecycle.Active
	n.active.Store(active)
	if err := n.updateInputs(); err != nil {
		n.active.Store(false)
		return errors.Join(err, n.updateInputs())
	}
	n.health.restart(state.Label)
	if active {
		s := n.parameters.Values()
		n.ros.Log(ros.Info, fmt.Sprintf("Looking for %s fruit on %s, with %s proposals", s.Pipeline, n.inputs.image.Topic(), s.Proposals))
	} else {
		n.feed.Reset()
	}
	return nil
}

// tick runs the periodic work until the context ends. It keeps steady time, so
// that a paused or absent /clock cannot stop it.
func (n *node) tick(ctx context.Context) {
	ticks := time.Tick(time.Second)
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			n.ros.Do(func() {
				n.refreshInputs()
				n.diagnose()
			})
		}
	}
}

// close gives the frame in work a moment to finish, and then the outputs the rest of StopTime.
func (n *node) close(ctx context.Context, worked <-chan struct{}) {
	ctx, cancel := context.WithTimeout(ctx, StopTime)
	defer cancel()
	select {
	case <-worked:
	case <-time.After(StopTime / 4):
	}
	for _, o := range n.outputs {
		o.close(ctx)
	}
}

// steady returns the time by which the feed measures waiting.
func (n *node) steady() time.Duration {
	return time.Since(n.started)
}
