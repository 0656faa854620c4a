package follow

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Explain says which topics are awaited and what is on them, and lists others
// that could serve if nothing suitable is.
func (in *Input) Explain() string {
	var parts []string
	for i, f := range in.forms {
		if i == 0 || f.resolved != in.forms[i-1].resolved {
			parts = append(parts, in.explainTopic(f))
		}
	}
	if !in.Offered() {
		if others := in.candidates(); others != nil {
			parts = append(parts, fmt.Sprintf("remap %s:= to one of %s", in.forms[0].Topic, strings.Join(others, ", ")))
		}
	}
	return strings.Join(parts, "; ")
}

func (in *Input) explainTopic(topic form) string {
	var publishers []string
	for _, offer := range topic.offers {
		text := fmt.Sprintf("%s (%s, %v)", offer.Node, offer.TypeName, offer.QoS)
		i := slices.IndexFunc(in.forms, func(f form) bool { return f.resolved == topic.resolved && f.TypeName == offer.TypeName })
		if i < 0 {
			text += ", but " + topic.TypeName + " is needed"
		} else if asked := in.forms[i].Request(offer.QoS); asked.Reliable && !offer.QoS.Reliable || asked.Latched && !offer.QoS.Latched {
			text += fmt.Sprintf(", but qos_overrides asks for %v", asked)
		}
		publishers = append(publishers, text)
	}
	switch len(publishers) {
	case 0:
		return topic.resolved + " has no publisher"
	case 1:
		return topic.resolved + " has 1 publisher: " + publishers[0]
	}
	slices.Sort(publishers)
	return fmt.Sprintf("%s has %d publishers: %s", topic.resolved, len(publishers), strings.Join(publishers, " and "))
}

// candidates returns a few topics on which another node publishes a type of ours.
func (in *Input) candidates() []string {
	const most = 8
	topics, _ := in.node.Topics() // Without the list there are no candidates.
	var found []string
	for _, topic := range slices.Sorted(maps.Keys(topics)) {
		if !slices.ContainsFunc(in.forms, func(f form) bool { return slices.Contains(topics[topic], f.TypeName) }) {
			continue
		}
		if offers, _ := in.node.Offers(topic); len(offers) > 0 && offers[0].Node != in.node.Name() && len(found) < most {
			found = append(found, topic)
		}
	}
	return found
}
