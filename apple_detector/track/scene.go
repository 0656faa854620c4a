package track

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
)

// Object is a fruit in the scene.
type Object struct {
	ID    uint64
	State fruit.State // Confirmed, Reserved, Held or Failed.
	Frame string
	geom.Sphere
}

// Scene returns the confirmed fruit that has a place, seen lately or not, by id.
// A reserved or held fruit stays as it was when claimed, and in a frozen scene all do.
func (t *Tracker) Scene() []Object {
	t.mu.Lock()
	defer t.mu.Unlock()
	var scene []Object
	for _, k := range t.tracks {
		if object, ok := t.object(k); ok {
			scene = append(scene, object)
		}
	}
	return scene
}

// Reserve claims a fruit for a pick, and returns it as it then stays in the scene.
func (t *Tracker) Reserve(id uint64) (Object, error) {
	var object Object
	err := t.command(id, func(k *track) error {
		if k.claimed() || k.outcome == fruit.Picked {
			return fmt.Errorf("fruit %d is already %s", id, k.state())
		}
		if _, ok := t.object(k); !ok {
			return fmt.Errorf("fruit %d is not in the scene: it is tentative, has no measured position, or came after the scene was frozen", id)
		}
		k.reserved = true
		t.repin(k)
		object, _ = t.object(k)
		return nil
	})
	return object, err
}

// Release gives up a reservation.
func (t *Tracker) Release(id uint64) error {
	return t.command(id, func(k *track) error {
		if !k.reserved {
			return fmt.Errorf("fruit %d is %s, not reserved", id, k.state())
		}
		k.reserved = false
		t.repin(k)
		return nil
	})
}

// Report ends a pick, and any reservation. A picked fruit leaves the scene once
// it is not held, and keeps its id while in view so that it does not come back.
func (t *Tracker) Report(id uint64, outcome fruit.State) error {
	if outcome != fruit.Picked && outcome != fruit.Failed {
		return fmt.Errorf("the outcome must be %q or %q, not %q", fruit.Picked, fruit.Failed, outcome)
	}
	return t.command(id, func(k *track) error {
		k.reserved, k.outcome = false, outcome
		t.repin(k)
		return nil
	})
}

// Hold says which fruit the robot holds now. One that it has let go of counts as
// picked, unless it is still reserved or was reported.
func (t *Tracker) Hold(ids []uint64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, k := range t.tracks {
		held := slices.Contains(ids, k.id)
		if k.held && !held && !k.reserved {
			k.outcome = cmp.Or(k.outcome, fruit.Picked)
		}
		k.held = held
		t.repin(k)
	}
}

// Freeze stops or resumes all change of the scene but what commands make.
// Fruit is tracked and published meanwhile.
func (t *Tracker) Freeze(frozen bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, k := range t.tracks {
		if object, ok := t.object(k); ok {
			k.pin = &object
		}
	}
	t.frozen = frozen
	for _, k := range t.tracks {
		t.repin(k)
	}
}

// Clear forgets all fruit that is neither reserved nor held.
func (t *Tracker) Clear() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.tracks = t.claimed()
}

// Avoid gives up the ids as far as highest, which an earlier run has used. Fruit
// that has one is forgotten, unless claimed, and so gets a new one when next seen.
func (t *Tracker) Avoid(highest uint64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lastID = max(t.lastID, highest)
	t.forget(func(k *track) bool { return k.id <= highest })
}

func (t *Tracker) command(id uint64, apply func(*track) error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	i, ok := slices.BinarySearchFunc(t.tracks, id, func(k *track, id uint64) int { return cmp.Compare(k.id, id) })
	if !ok {
		return fmt.Errorf("no fruit has the id %d; it may have expired", id)
	}
	return apply(t.tracks[i])
}

// object returns a track as the scene shows it, if it does.
func (t *Tracker) object(k *track) (Object, bool) {
	switch {
	case k.outcome == fruit.Picked && !k.held:
		return Object{}, false
	case k.pin != nil:
		return Object{k.id, k.state(), k.pin.Frame, k.pin.Sphere}, true
	}
	return Object{k.id, k.state(), k.place.frame, k.place.sphere}, k.confirmed && k.place.frame != "" && !t.frozen
}

// repin pins a track's object for as long as it is claimed or the scene is frozen.
func (t *Tracker) repin(k *track) {
	object, ok := t.object(k)
	k.pin = nil
	if ok && (k.claimed() || t.frozen) {
		k.pin = &object
	}
}

func (t *Tracker) claimed() []*track {
	var claimed []*track
	for _, k := range t.tracks {
		if k.claimed() {
			claimed = append(claimed, k)
		}
	}
	return claimed
}

func (k *track) claimed() bool { return k.reserved || k.held }

// mayBe says whether a track that is in view could be a claimed fruit under a
// new id. A gripper can carry that anywhere, so only seeing both at once, or a
// clear difference in size, rules it out.
func (k *track) mayBe(claimed *track) bool {
	a, b := k.place.sphere, claimed.place.sphere
	switch {
	case k == claimed:
		return false
	case claimed.misses == 0:
		return k.motion.circle.IoU(claimed.motion.circle) > 0.5 || a.Radius > 0 && a.Gap(b) < -min(a.Radius, b.Radius)
	}
	return a.Radius == 0 || b.Radius == 0 || math.Abs(math.Log(a.Radius/b.Radius)) < 0.3
}

func (k *track) state() fruit.State {
	switch {
	case k.held:
		return fruit.Held
	case k.reserved:
		return fruit.Reserved
	case k.outcome != "":
		return k.outcome
	case k.confirmed:
		return fruit.Confirmed
	}
	return fruit.Tentative
}
