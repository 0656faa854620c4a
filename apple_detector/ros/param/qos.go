package param

import (
	"errors"
	"fmt"
	"math"

	"orchard/apple_detector/ros"
)

const (
	qosPrefix     = "qos_overrides."
	bestAvailable = "best_available" // A subscription's policy follows the publisher's.
)

// PublisherQoS declares a publisher's qos_overrides, and returns the QoS that they leave.
func (s *Server) PublisherQoS(topic string, qos ros.QoS) (ros.QoS, error) {
	adjust, err := s.qos(topic, "publisher", reliability.word(qos.Reliable), durability.word(qos.Latched), qos.Depth)
	if err != nil {
		return qos, err
	}
	return adjust(qos), nil
}

// SubscriptionQoS declares a subscription's qos_overrides, and returns what to
// ask of a publisher given its offer: by default just that.
func (s *Server) SubscriptionQoS(topic string, depth int) (func(offered ros.QoS) ros.QoS, error) {
	return s.qos(topic, "subscription", bestAvailable, bestAvailable, depth)
}

func (s *Server) qos(topic, endpoint, reliable, latched string, depth int) (func(ros.QoS) ros.QoS, error) {
	resolved, err := s.node.Resolve(topic)
	if err != nil {
		return nil, err
	}
	prefix := qosPrefix + resolved + "." + endpoint + "."
	isReliable, errReliability := reliability.declare(s, prefix, reliable)
	isLatched, errDurability := durability.declare(s, prefix, latched)
	keepsAll, errHistory := history.declare(s, prefix, history.no)
	kept, errDepth := Fixed(s, prefix+"depth", int64(depth), "How many messages are queued, with keep_last.")
	if errDepth == nil && (kept < 1 || kept > math.MaxUint16) {
		errDepth = fmt.Errorf("%sdepth must be from 1 to %d, not %d", prefix, math.MaxUint16, kept)
	}
	return func(q ros.QoS) ros.QoS {
		if keepsAll(false) {
			kept = 0
		}
		return ros.QoS{Reliable: isReliable(q.Reliable), Latched: isLatched(q.Latched), Depth: int(kept)}
	}, errors.Join(errReliability, errDurability, errHistory, errDepth)
}

// policy is a QoS policy with two values.
type policy struct{ name, yes, no string }

var (
	reliability = policy{"reliability", "reliable", "best_effort"}
	durability  = policy{"durability", "transient_local", "volatile"}
	history     = policy{"history", "keep_all", "keep_last"}
)

func (p policy) word(yes bool) string {
	if yes {
		return p.yes
	}
	return p.no
}

// declare returns the policy's value, given the one that applies if none is chosen.
func (p policy) declare(s *Server, prefix, word string) (func(otherwise bool) bool, error) {
	choices := fmt.Sprintf("%s, %s, %s or system_default", p.yes, p.no, bestAvailable)
	word, err := Fixed(s, prefix+p.name, word, "The "+p.name+" policy: "+choices+".")
	switch {
	case err != nil:
		return nil, err
	case word == p.yes, word == p.no:
		return func(bool) bool { return word == p.yes }, nil
	case word == bestAvailable, word == "system_default":
		return func(otherwise bool) bool { return otherwise }, nil
	}
	return nil, fmt.Errorf("%s%s must be %s, not %q", prefix, p.name, choices, word)
}
