package follow

import (
	"testing"
	"time"

	"orchard/apple_detector/ros"
)

func TestHistory(t *testing.T) {
	raw, alsoRaw, compressed := route{0, ros.QoS{Reliable: true}}, route{0, ros.QoS{}}, route{2, ros.QoS{}}
	var h history
	for i, step := range []struct {
		route            route
		publisher, stamp byte
		sequence         uint64
		second           int64
		isNew            bool
		lost             uint64
	}{
		{raw, 1, 1, 5, 0, true, 0},
		{alsoRaw, 1, 1, 5, 0, false, 0},    // The same message.
		{compressed, 2, 1, 9, 0, false, 0}, // The same picture.
		{raw, 1, 1, 8, 0, true, 2},         // A camera whose stamps stand still, after a gap.
		{raw, 3, 2, 20, 0, true, 2},        // Another publisher has its own numbers.
		{compressed, 2, 1, 10, 9, true, 2}, // A bag's next pass.
	} {
		m := ros.Received{Data: []byte{0, 1, 0, 0, step.stamp}, Sent: int64(step.sequence), Publisher: [16]byte{step.publisher}, Sequence: step.sequence}
		if got := h.isNew(step.route, m, time.Unix(step.second, 0)); got != step.isNew || h.lost != step.lost {
			t.Errorf("step %d: new is %v and lost %d, want %v and %d", i, got, h.lost, step.isNew, step.lost)
		}
	}
}
