package node

import (
	"sync"
	"time"

	"orchard/apple_detector/engine"
	"orchard/apple_detector/ros"
	"orchard/apple_detector/ros/msgs"
)

// health gathers what callbacks and worker have seen, for the diagnostics.
type health struct {
	badFrames, badOutputs ros.Throttle

	mu    sync.Mutex
	tally tally

	// These belong to the callbacks.
	publisher *ros.Publisher[msgs.DiagnosticArray]
	previous  tally                // As of the last report.
	logged    map[string]time.Time // When each warning last applied.
}

// tally is the figures at one moment; counts run from start-up.
type tally struct {
	at                          time.Time
	state                       string
	received, processed, failed uint64
	skipped, lost               uint64
	lastFrame                   time.Time // Or the last change of state, if later.
	lastOutput                  time.Time
	lastFailure                 string
	outcome                     // Of the last frame processed.
}

type outcome struct {
	times []engine.StageTime
	age   time.Duration // From the image's stamp to publishing, on ROS time.
	skew  *time.Duration
	fruit int
	notes []string
}

func (h *health) update(change func(*tally)) tally {
	h.mu.Lock()
	defer h.mu.Unlock()
	change(&h.tally)
	return h.tally
}

func (h *health) restart(state string) {
	h.update(func(t *tally) { t.state, t.lastFrame, t.notes = state, time.Now(), nil })
}

func (h *health) received() {
	h.update(func(t *tally) { t.received, t.lastFrame = t.received+1, time.Now() })
}

func (h *health) processed(o outcome) {
	h.update(func(t *tally) { t.processed, t.lastOutput, t.outcome = t.processed+1, time.Now(), o })
}

func (h *health) failed(err error) {
	h.update(func(t *tally) { t.failed, t.lastFailure = t.failed+1, err.Error() })
}
