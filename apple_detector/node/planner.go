package node

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/moveit"
	"orchard/apple_detector/ros"
	"orchard/apple_detector/ros/msgs"
	"orchard/apple_detector/ros/tf"
	"orchard/apple_detector/settings"
)

// planner is the output to MoveIt. It talks to move_group from a goroutine of
// its own, so that a slow or absent one delays no frame.
type planner struct {
	node                *node
	scene               *moveit.Scene
	wake, stop, stopped chan struct{}

	mu           sync.Mutex
	server       *moveGroup // Set once, when first enabled.
	settings     settings.Settings
	failure      error // Of the last round.
	failingSince time.Time
	unmeasured   fruit.PositionStatus // Why the last frame's fruit has no place in the scene, if none has.
}

func newPlanner(n *node, scene *moveit.Scene) *planner {
	return &planner{node: n, scene: scene, wake: make(chan struct{}, 1), stop: make(chan struct{}), stopped: make(chan struct{})}
}

func (p *planner) configure(s settings.Settings) error {
	if s.MoveIt.Enabled && tf.Name(s.TargetFrame) == "" {
		return errors.New("moveit.enabled needs target_frame: set it to move_group's planning frame")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.settings = s
	p.hurry()
	if !s.MoveIt.Enabled || p.server != nil {
		return nil
	}
	server, err := connectMoveGroup(p.node.ros, s.MoveIt.Namespace)
	if err == nil {
		err = ros.Serve(p.node.ros, "~/plan_grasps", msgs.GraspPlanning, func(r msgs.GraspPlanningRequest) msgs.GraspPlanningResponse {
			return p.scene.Grasps(r.Target.ID, p.current().MoveIt.Grasp)
		})
	}
	if err != nil {
		return fmt.Errorf("moveit.enabled: %w", err)
	}
	p.server = server
	go p.run()
	return nil
}

func (p *planner) current() settings.Settings {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.settings
}

// hurry has the next round begin at once.
func (p *planner) hurry() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// run syncs the scene until stopped. Once disabled, it goes on until our objects are out.
func (p *planner) run() {
	defer close(p.stopped)
	for clean := true; ; {
		s := p.current()
		options := moveit.Options{Tolerance: s.MoveIt.Tolerance, Padding: s.MoveIt.Padding}
		if s.MoveIt.Enabled {
			options.Frame = tf.Name(s.TargetFrame)
		}
		if s.MoveIt.Enabled || !clean {
			err := ros.Guard(func() error { return p.scene.Sync(context.Background(), p.server, options) })
			clean = !s.MoveIt.Enabled && err == nil && p.scene.Empty()
			p.note(err)
		}
		select {
		case <-p.stop:
			return
		case <-p.wake:
		case <-time.After(time.Duration(s.MoveIt.Period * float64(time.Second))):
		}
	}
}

func (p *planner) note(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.failure == nil {
		p.failingSince = time.Now()
	}
	p.failure = err
}

func (p *planner) send(r result) error {
	s := p.current()
	if s.MoveIt.Enabled && r.frame.Target != nil {
		p.scene.See(r.Fruits, r.PositionFrame, func(link string) (geom.Pose, error) { return p.node.feed.Locate(link, r.frame.Stamp) })
	}
	usable := func(f fruit.Fruit) bool {
		return f.PositionStatus == fruit.Measured || f.PositionStatus == fruit.StatedDiameter && s.Track.StatedInScene
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.unmeasured = ""; len(r.Fruits) > 0 && !slices.ContainsFunc(r.Fruits, usable) {
		p.unmeasured = r.Fruits[0].PositionStatus
	}
	return nil
}

func (p *planner) warnings() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case !p.settings.MoveIt.Enabled:
		return nil
	case p.failure != nil && time.Since(p.failingSince) > silence: // Discovery takes a moment.
		return []string{"MoveIt's scene is not up to date: " + p.failure.Error()}
	case p.unmeasured != "":
		return []string{fmt.Sprintf("No fruit in view goes to MoveIt: position_status is %s", p.unmeasured)}
	}
	return nil
}

// close takes our objects out of the scene, but for a reserved or held fruit.
func (p *planner) close(ctx context.Context) {
	p.mu.Lock()
	started := p.server != nil
	p.mu.Unlock()
	if !started {
		return
	}
	close(p.stop)
	var err error
	select {
	case <-p.stopped: // Or a diff on its way could put them back.
		err = p.scene.Sync(ctx, p.server, moveit.Options{})
	case <-ctx.Done():
		err = errors.New("move_group does not answer")
	}
	if err != nil && !errors.Is(err, p.server.absent) {
		p.node.ros.Log(ros.Warn, "Fruit may be left in MoveIt's scene until the next start: "+err.Error())
	}
}
