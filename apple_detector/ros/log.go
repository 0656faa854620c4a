package ros

import (
	"fmt"
	"sync"
	"time"
)

// Severity is the level of a log line, numbered as on /rosout.
type Severity int

// The severities.
const (
	Info  Severity = 20
	Warn  Severity = 30
	Error Severity = 40
	Fatal Severity = 50
)

// Throttle limits how often one kind of trouble is logged. It runs on steady
// time, and its zero value is ready for use in any goroutine.
type Throttle struct {
	mu       sync.Mutex
	last     time.Time
	withheld int
}

const throttlePeriod = 5 * time.Second

// Log writes a line, unless it wrote one a moment ago.
func (t *Throttle) Log(node Node, severity Severity, text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Since(t.last) < throttlePeriod {
		t.withheld++
		return
	}
	if t.withheld > 0 {
		text += fmt.Sprintf(" (and %d more since the last such line)", t.withheld)
	}
	t.last, t.withheld = time.Now(), 0
	node.Log(severity, text)
}
