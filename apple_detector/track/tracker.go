// Package track gives fruit identities that last, fuses their positions, and
// keeps the scene that a motion planner is told of.
package track

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/settings"
)

// MaxStepBack is how far a stamp may precede the one before without time having
// jumped back, as it does when a bag loops.
const MaxStepBack = 100 * time.Millisecond

const (
	// The time, in seconds, taken to pass between frames whose stamps do not advance.
	nominalStep = 1.0 / 30

	// A fruit is forgotten if unseen for this many frames before it is confirmed.
	maxTentativeMisses = 3
)

// Frame is what the tracker needs to know of a picture, beside its fruit.
type Frame struct {
	Stamp time.Duration
	View  *camera.View

	// PositionFrame is the frame of the fruit's positions. It is empty if they
	// are not in the frame that was asked for, and so are of no use to the scene.
	PositionFrame string
	Transformed   bool // PositionFrame is not the camera's own.
	Fixed         bool // PositionFrame is fixed to the world.
}

// Tracker is safe for concurrent use: commands fall between frames. Its zero value is ready.
type Tracker struct {
	mu     sync.Mutex
	tracks []*track // By id.
	lastID uint64
	stamp  time.Duration
	frozen bool
}

// track is one fruit over time.
type track struct {
	id     uint64
	hits   int     // Frames in which it was seen.
	misses int     // Frames since then.
	unseen float64 // Seconds since then.
	empty  float64 // Of those, the seconds for which depth showed its place empty.

	matched bool // To a fruit of the frame in work.

	motion motion
	place  place
	reach  float64 // Its distance from the camera when last seen; 0 if unknown.

	confirmed, reserved, held bool
	outcome                   fruit.State // Picked, Failed or empty.
	pin                       *Object     // What the scene shows while it is claimed or frozen.
}

// Update gives each fruit its id and state, and its fused position where it has one.
func (t *Tracker) Update(fruits []fruit.Fruit, f Frame, s settings.Track) {
	t.mu.Lock()
	defer t.mu.Unlock()
	step := t.advance(f, s)
	owners := t.match(fruits, f, step, s)
	t.move(fruits, owners, step)

	for i := range fruits {
		if owners[i] == nil {
			t.lastID++
			owners[i] = &track{id: t.lastID, motion: motion{circle: fruits[i].Circle}}
			t.tracks = append(t.tracks, owners[i])
		}
		owners[i].see(&fruits[i], f, s)
	}
	claimed := t.claimed()
	for i, k := range owners {
		k.confirmed = k.confirmed || k.hits >= s.ConfirmFrames && !slices.ContainsFunc(claimed, k.mayBe)
		fruits[i].ID, fruits[i].State = k.id, k.state()
	}
	t.expire(f, step, s)
}

// advance ages the tracks to a frame's stamp, and returns the seconds that passed.
func (t *Tracker) advance(f Frame, s settings.Track) float64 {
	step := (f.Stamp - t.stamp).Seconds()
	if step < -MaxStepBack.Seconds() {
		t.forget(func(*track) bool { return true })
	}
	if step < 0.001 {
		step = nominalStep
	}
	t.stamp = f.Stamp
	for _, k := range t.tracks {
		k.matched = false
		k.misses++
		k.unseen += step
		if f.PositionFrame != "" && f.PositionFrame != k.place.frame {
			k.place = place{}
		}
	}
	t.forget(func(k *track) bool { return k.unseen > max(s.Timeout, s.MissingTime) })
	return step
}

// see takes in a sighting, and improves its position by the earlier ones.
func (k *track) see(sighting *fruit.Fruit, f Frame, s settings.Track) {
	k.hits++
	k.misses, k.unseen, k.empty = 0, 0, 0
	k.reach = reachOf(sighting, f)
	if sighting.Position == nil || f.PositionFrame == "" {
		return
	}
	sphere, covariance := sighting.Sphere(), sighting.Uncertainty()
	stated := sighting.PositionStatus == fruit.StatedDiameter
	if !stated || s.StatedInScene && !k.place.measured {
		sphere, covariance = k.place.update(sphere, covariance, !stated, f)
	}
	if f.Transformed {
		floor := s.HandEyeError * s.HandEyeError
		covariance = covariance.Plus(floor, geom.Diagonal(geom.Vec4{1, 1, 1}))
	}
	sighting.Place(sphere, covariance)
}

// reachOf returns a fruit's measured distance from the camera, or 0.
func reachOf(sighting *fruit.Fruit, f Frame) float64 {
	if sighting.Position == nil || sighting.PositionStatus == fruit.StatedDiameter {
		return 0
	}
	return sighting.Position.Sub(f.View.Pose.Position).Norm()
}

// anchored says whether the track has a place that holds as the camera moves.
func (k *track) anchored() bool { return k.place.fixed && k.outcome != fruit.Picked }

// expire forgets the fruit that is gone, and the longest unseen if there are too many.
func (t *Tracker) expire(f Frame, step float64, s settings.Track) {
	t.forget(func(k *track) bool {
		switch {
		case k.misses == 0:
			return false
		case !k.confirmed:
			return k.misses > maxTentativeMisses && k.hits < s.ConfirmFrames || k.unseen > s.MissingTime
		case !k.anchored():
			return k.unseen > s.MissingTime
		case f.Fixed && k.place.showsEmpty(f.View):
			k.empty += step
		}
		return k.empty > s.MissingTime || k.unseen > s.Timeout
	})
	if len(t.tracks) > s.MaxTracks {
		byAge := slices.Clone(t.tracks)
		slices.SortStableFunc(byAge, func(a, b *track) int { return cmp.Compare(a.unseen, b.unseen) })
		first := byAge[s.MaxTracks]
		t.forget(func(k *track) bool { return k.unseen > first.unseen || k.unseen == first.unseen && k.id >= first.id })
	}
}

// forget drops the tracks that are gone, but none that the scene has promised to keep.
func (t *Tracker) forget(gone func(*track) bool) {
	t.tracks = slices.DeleteFunc(t.tracks, func(k *track) bool { return k.pin == nil && !k.claimed() && gone(k) })
}
