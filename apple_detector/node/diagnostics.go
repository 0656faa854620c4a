package node

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"orchard/apple_detector/ros"
	"orchard/apple_detector/ros/lifecycle"
	"orchard/apple_detector/ros/msgs"
)

const (
	// silence is how long a camera may send nothing before we say so.
	silence = 3 * time.Second
	// reminder is how long a warning must have been absent to be logged anew.
	reminder = 30 * time.Second

	profileAdvice = "on Fast DDS, give the camera's process this package's config/fastdds_large_images.xml (see docs/cameras.md)"
)

func (n *node) openDiagnostics() (err error) {
	n.health.logged, n.health.previous.at = map[string]time.Time{}, time.Now()
	n.health.restart(lifecycle.Unconfigured.Label)
	n.health.publisher, err = advertise[msgs.DiagnosticArray](n, "/diagnostics")
	return err
}

// diagnose publishes a report, and logs its warnings as they arise.
func (n *node) diagnose() {
	h := &n.health
	skipped := n.feed.Skipped()
	now := h.update(func(t *tally) { t.at, t.skipped, t.lost = time.Now(), skipped, n.inputs.image.Lost() })
	before := h.previous
	h.previous = now

	status := msgs.DiagnosticStatus{
		Name: strings.TrimPrefix(path.Join(n.ros.Name(), "frames"), "/"), HardwareID: n.inputs.image.Topic(),
		Message: now.state, Values: figures(now, before),
	}
	warnings := n.warnings(now, before)
	n.logNew(warnings)
	if len(warnings) > 0 {
		status.Level, status.Message = msgs.DiagnosticWarn, strings.Join(warnings, ". ")
	}
	if now.failed > before.failed { // The worker has logged these.
		status.Level = msgs.DiagnosticWarn
		if now.processed == before.processed {
			status.Level = msgs.DiagnosticError
		}
		status.Message = strings.Join(slices.Insert(warnings, 0, "Bad frame: "+now.lastFailure), ". ")
	}
	status.Message = strings.ToValidUTF8(status.Message, "?") // It may quote a bad message.
	report := msgs.DiagnosticArray{Header: msgs.Header{Stamp: n.clock.now()}, Status: []msgs.DiagnosticStatus{status}}
	if err := h.publisher.Publish(report); err != nil {
		h.badOutputs.Log(n.ros, ros.Error, err.Error())
	}
}

// warnings returns what is wrong, in words that stay the same while it does.
func (n *node) warnings(now, before tally) []string {
	if !n.active.Load() {
		return nil
	}
	var warnings []string
	image := n.inputs.image
	silent := now.at.Sub(now.lastFrame) > silence
	switch {
	case silent && now.received == 0:
		warnings = append(warnings, "No image has come: "+image.Explain())
	case silent:
		warnings = append(warnings, "The images have stopped: "+image.Explain())
	default:
		warnings = slices.Clone(now.notes)
	}
	switch lost := now.lost > before.lost; {
	case image.BestEffort() && (lost || silent && now.received == 0):
		warnings = append(warnings, "Best effort loses large frames: make the camera reliable or, "+profileAdvice)
	case lost:
		warnings = append(warnings, "Frames are being lost on the way: "+profileAdvice)
	}
	for _, o := range n.outputs {
		warnings = append(warnings, o.warnings()...)
	}
	if n.clock.awaited() && n.steady() > silence {
		warnings = append(warnings, "use_sim_time is set but nothing has come on /clock; detection goes on without it")
	}
	return warnings
}

func (n *node) logNew(warnings []string) {
	logged := n.health.logged
	maps.DeleteFunc(logged, func(_ string, last time.Time) bool { return time.Since(last) > reminder })
	for _, warning := range warnings {
		if logged[warning].IsZero() {
			n.ros.Log(ros.Warn, warning)
		}
		logged[warning] = time.Now()
	}
}

func figures(now, before tally) []msgs.KeyValue {
	var values []msgs.KeyValue
	add := func(key, format string, value any) {
		values = append(values, msgs.KeyValue{Key: key, Value: fmt.Sprintf(format, value)})
	}
	addTime := func(key string, d time.Duration) { add(key+" (ms)", "%.2f", d.Seconds()*1000) }

	add("state", "%s", now.state)
	add("input rate (Hz)", "%.1f", float64(now.received-before.received)/now.at.Sub(before.at).Seconds())
	add("frames received", "%d", now.received)
	add("frames processed", "%d", now.processed)
	add("frames skipped", "%d", now.skipped)
	add("frames failed", "%d", now.failed)
	add("frames lost", "%d", now.lost)
	if now.processed == 0 {
		return values
	}
	add("fruit", "%d", now.fruit)
	addTime("output age", now.age)
	addTime("time since output", now.at.Sub(now.lastOutput))
	if now.skew != nil {
		addTime("depth skew", *now.skew)
	}
	for _, stage := range now.times {
		addTime(stage.Name+" time", stage.Took)
	}
	return values
}
