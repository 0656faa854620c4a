// Package follow subscribes to an input however it is published: in whichever
// of its forms comes, and with each publisher's own QoS. A fixed choice fails
// either way: reliable hears no best-effort camera, and best effort loses large
// frames that reliable would bring.
package follow

import (
	"errors"
	"slices"
	"time"

	"orchard/apple_detector/ros"
)

// Form is one way in which an input may be published.
type Form struct {
	Topic    string // Before remapping.
	TypeName string
	Request  func(offered ros.QoS) ros.QoS
	Handle   func(ros.Received)
}

// Input is a set of subscriptions. It belongs to the node's callbacks.
type Input struct {
	node          ros.Node
	forms         []form
	subscriptions map[route]ros.Subscription
	history       history
}

type form struct {
	Form
	resolved string
	offers   []ros.Offer // Everything on the topic, whatever its type.
	heard    time.Time
}

// route is one subscription: a form, by its index, and a QoS.
type route struct {
	form int
	qos  ros.QoS
}

// patience is how long a form may be silent before lesser ones are heard too.
const patience = 2 * time.Second

// New returns an input with these forms, best first. Update subscribes.
func New(node ros.Node, forms ...Form) (*Input, error) {
	in := &Input{node: node, subscriptions: map[route]ros.Subscription{}}
	for _, f := range forms {
		resolved, err := node.Resolve(f.Topic)
		if err != nil {
			return nil, err
		}
		in.forms = append(in.forms, form{Form: f, resolved: resolved})
	}
	return in, nil
}

// Update makes the subscriptions suit the publishers or, if the input is not
// wanted, ends them. Call it when the graph changes, and every second or so.
func (in *Input) Update(wanted bool) error {
	var routes []route
	var errs []error
	if wanted {
		for i := range in.forms {
			var err error
			in.forms[i].offers, err = in.node.Offers(in.forms[i].resolved)
			errs = append(errs, err)
		}
		routes = in.routes()
	}
	// Close first: a node cannot have two types on one topic.
	for r, subscription := range in.subscriptions {
		if !slices.Contains(routes, r) {
			errs = append(errs, subscription.Close())
			delete(in.subscriptions, r)
		}
	}
	for _, r := range routes {
		if in.subscriptions[r] == nil {
			errs = append(errs, in.subscribe(r))
		}
	}
	return errors.Join(errs...)
}

func (in *Input) routes() []route {
	var routes []route
	taken := map[string]bool{} // Topics that have a subscription.
	for i, f := range in.forms {
		if taken[f.resolved] {
			continue
		}
		before := len(routes)
		if len(f.offers) == 0 {
			// Stand by, so that a bag's or a camera's first message is not missed.
			routes = append(routes, route{i, f.Request(ros.QoS{Reliable: true})})
		}
		for _, offer := range f.offers {
			if offer.TypeName == f.TypeName {
				routes = append(routes, route{i, f.Request(offer.QoS)})
			}
		}
		taken[f.resolved] = len(routes) > before
		if f.offered() && time.Since(f.heard) < patience {
			break // Spare the camera from compressing for us as well.
		}
	}
	return routes
}

func (in *Input) subscribe(r route) error {
	f := &in.forms[r.form]
	subscription, err := in.node.Subscribe(f.Topic, f.TypeName, r.qos, func(m ros.Received) {
		f.heard = time.Now()
		if in.history.isNew(r, m, f.heard) {
			f.Handle(m)
		} else {
			m.Recycle()
		}
	})
	if err == nil {
		in.subscriptions[r] = subscription
		in.history.last().sequence = 0 // What was sent while we were not listening is not lost.
	}
	return err
}

func (f form) offered() bool {
	return slices.ContainsFunc(f.offers, func(o ros.Offer) bool { return o.TypeName == f.TypeName })
}

// Topic returns the resolved name of the best form's topic.
func (in *Input) Topic() string {
	return in.forms[0].resolved
}

// Offered reports whether the last Update found a publisher of any form.
func (in *Input) Offered() bool {
	return slices.ContainsFunc(in.forms, form.offered)
}

// BestEffort reports whether any subscription may lose messages on the way.
func (in *Input) BestEffort() bool {
	for r := range in.subscriptions {
		if !r.qos.Reliable {
			return true
		}
	}
	return false
}

// Lost returns how many messages were published and never came, as far as gaps
// in their numbers show.
func (in *Input) Lost() uint64 {
	return in.history.lost
}
