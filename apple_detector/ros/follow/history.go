package follow

import (
	"time"

	"orchard/apple_detector/ros"
)

// history notices messages that come twice, by two subscriptions, or not at all.
type history struct {
	recent [16]arrival
	next   int
	lost   uint64
}

type arrival struct {
	route     route
	at        time.Time
	sent      int64
	stamp     [8]byte // The header's, which every input with several forms starts with.
	publisher [16]byte
	sequence  uint64
}

// isNew records a message, unless it repeats one that came by another route.
func (h *history) isNew(r route, m ros.Received, now time.Time) bool {
	a := arrival{route: r, at: now, sent: m.Sent, publisher: m.Publisher, sequence: m.Sequence}
	const stampOffset = 4
	copy(a.stamp[:], m.Data[min(len(m.Data), stampOffset):])
	for _, earlier := range h.recent {
		if earlier.route != r && a.repeats(earlier) {
			return false
		}
	}
	if last := h.last(); last.route == r && last.publisher == a.publisher && last.sequence != 0 && a.sequence > last.sequence {
		h.lost += a.sequence - last.sequence - 1
	}
	h.recent[h.next], h.next = a, (h.next+1)%len(h.recent)
	return true
}

func (h *history) last() *arrival {
	return &h.recent[(h.next+len(h.recent)-1)%len(h.recent)]
}

func (a arrival) repeats(earlier arrival) bool {
	if a.route.form == earlier.route.form {
		return a.sent != 0 && a.sent == earlier.sent && a.publisher == earlier.publisher
	}
	return a.stamp != [8]byte{} && a.stamp == earlier.stamp && a.at.Sub(earlier.at) < time.Second
}
