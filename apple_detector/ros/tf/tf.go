// Package tf keeps the transforms of /tf and /tf_static, and looks up one frame
// in another at a stamp. It never extrapolates.
package tf

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"orchard/apple_detector/geom"
	"orchard/apple_detector/ros/msgs"
)

// The bounds of what is kept.
const (
	history    = 15 * time.Second
	maxSamples = 4096 // Of one link.
	maxFrames  = 1024
)

const (
	// A link that is silent for longer than this may have done anything meanwhile.
	maxGap = 5 * time.Second

	// A sample this much older than its link's newest means that time jumped back.
	maxStepBack = time.Second
)

// Buffer is a tree of frames. Its zero value is empty and ready.
type Buffer struct {
	links map[string]*link // By child.
}

// link places a child frame in its parent.
type link struct {
	parent  string
	static  bool
	samples []sample      // By stamp; never empty.
	last    time.Duration // The stamp that came last.
}

type sample struct {
	stamp time.Duration
	pose  geom.Pose
}

// Name returns a frame's name without the leading slash that ROS 1 allowed.
func Name(frame string) string { return strings.TrimPrefix(frame, "/") }

// Add takes in one transform, or says what is wrong with it.
func (b *Buffer) Add(t msgs.TransformStamped, static bool) error {
	parent, child := Name(t.Header.FrameID), Name(t.ChildFrameID)
	const farthest = 1e9 // Metres.
	if parent == "" || child == "" || parent == child {
		return fmt.Errorf("a transform from %q to %q does not join two frames", parent, child)
	}
	if valid := t.Transform.Translation.Norm() < farthest && math.Abs(t.Transform.Rotation.Norm()-1) < 0.01; !valid { // NaN is not.
		return fmt.Errorf("the transform from %q to %q is not finite, or its quaternion is not of unit length", parent, child)
	}
	l := b.links[child]
	if l == nil && len(b.links) >= maxFrames && !b.evict() {
		return fmt.Errorf("TF has more than %d static frames", maxFrames)
	}
	if l == nil || static || l.static || l.parent != parent {
		if b.links == nil {
			b.links = map[string]*link{}
		}
		l = &link{parent: parent, static: static}
		b.links[child] = l
	}
	l.add(sample{time.Duration(t.Header.Stamp.Nanoseconds()), geom.Pose{Position: t.Transform.Translation, Orientation: t.Transform.Rotation.Unit()}})
	return nil
}

// evict drops the moving link that has been silent for longest, if there is one.
func (b *Buffer) evict() bool {
	oldest := ""
	for child, l := range b.links {
		if !l.static && (oldest == "" || l.newest() < b.links[oldest].newest()) {
			oldest = child
		}
	}
	delete(b.links, oldest)
	return oldest != ""
}

// ForgetAfter is for when time has jumped back to before the stamp. It drops the
// moving links that have not yet heard of that, and the old future of those that have.
func (b *Buffer) ForgetAfter(stamp time.Duration) {
	for child, l := range b.links {
		if !l.static && l.last > stamp {
			delete(b.links, child)
		} else if l.newest() > stamp {
			i, _ := l.search(l.last)
			l.samples = l.samples[:i+1]
		}
	}
}

// Lookup returns the pose of source in target at a stamp. An error names the
// missing link, in words that stay the same from frame to frame.
func (b *Buffer) Lookup(target, source string, stamp time.Duration) (geom.Pose, error) {
	from, to := b.ancestry(Name(source)), b.ancestry(Name(target))
	if fromRoot, toRoot := from[len(from)-1], to[len(to)-1]; fromRoot != toRoot {
		return geom.Pose{}, fmt.Errorf("TF has no link between %q and %q: the first is in a tree that ends at %q, the second in one that ends at %q; is /tf_static published?",
			from[0], to[0], fromRoot, toRoot)
	}
	// The links above the nearest common frame play no part.
	for len(from) > 0 && len(to) > 0 && from[len(from)-1] == to[len(to)-1] {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	sourcePose, sourceErr := b.chain(from, stamp)
	targetPose, targetErr := b.chain(to, stamp)
	return targetPose.Inverse().Mul(sourcePose), cmp.Or(sourceErr, targetErr)
}

// Rides says whether a frame hangs below a moving link.
func (b *Buffer) Rides(frame string) bool {
	return slices.ContainsFunc(b.ancestry(Name(frame)), func(f string) bool { return b.links[f] != nil && !b.links[f].static })
}

// OpticalBelow returns a frame named as optical that is fixed below the given
// one, or "". A frame that has one is a camera's body, not an optical frame.
func (b *Buffer) OpticalBelow(frame string) string {
	found := ""
	for child, l := range b.links {
		if l.static && strings.Contains(child, "optical") && (found == "" || child < found) && slices.Contains(b.ancestry(child)[1:], Name(frame)) {
			found = child
		}
	}
	return found
}

// ancestry returns a frame, its parent, and so on up to the root or round a loop.
func (b *Buffer) ancestry(frame string) []string {
	frames := []string{frame}
	for l := b.links[frame]; l != nil && !slices.Contains(frames, l.parent); l = b.links[l.parent] {
		frames = append(frames, l.parent)
	}
	return frames
}

// chain returns the pose of the first frame in the parent of the last.
func (b *Buffer) chain(frames []string, stamp time.Duration) (geom.Pose, error) {
	pose := geom.Identity()
	for _, child := range frames {
		step, err := b.links[child].at(stamp)
		if err != nil {
			return geom.Pose{}, fmt.Errorf("TF from %q to %q %w", b.links[child].parent, child, err)
		}
		pose = step.Mul(pose)
	}
	return pose, nil
}

func (l *link) newest() time.Duration { return l.samples[len(l.samples)-1].stamp }

func (l *link) search(stamp time.Duration) (int, bool) {
	return slices.BinarySearchFunc(l.samples, stamp, func(s sample, stamp time.Duration) int { return cmp.Compare(s.stamp, stamp) })
}

func (l *link) add(s sample) {
	if len(l.samples) > 0 && s.stamp < l.newest()-maxStepBack {
		l.samples = nil
	}
	l.last = s.stamp
	if i, found := l.search(s.stamp); found {
		l.samples[i] = s
	} else {
		l.samples = slices.Insert(l.samples, i, s)
	}
	for len(l.samples) > maxSamples || l.samples[0].stamp < l.newest()-history {
		l.samples = l.samples[1:]
	}
}

func (l *link) at(stamp time.Duration) (geom.Pose, error) {
	if l.static {
		return l.samples[0].pose, nil
	}
	i, found := l.search(stamp)
	switch {
	case found:
		return l.samples[i].pose, nil
	case i == len(l.samples):
		return geom.Pose{}, errors.New("ends before the image's stamp: it is late, has stopped or runs on another clock")
	case i == 0:
		return geom.Pose{}, errors.New("starts after the image's stamp: the image is old or runs on another clock")
	}
	before, after := l.samples[i-1], l.samples[i]
	if after.stamp-before.stamp > maxGap {
		return geom.Pose{}, errors.New("has a gap at the image's stamp")
	}
	return before.pose.Towards(after.pose, float64(stamp-before.stamp)/float64(after.stamp-before.stamp)), nil
}
