package feed

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"orchard/apple_detector/engine"
	"orchard/apple_detector/ros/msgs"
	"orchard/apple_detector/ros/tf"
	"orchard/apple_detector/settings"
)

// patience counts the images in a row that went without an input. After a few,
// they no longer wait for it, so that a dead topic does not delay the circles.
type patience int

const maxMisses = 3

func (p patience) left() bool { return p < maxMisses }

func (p *patience) note(missed bool) {
	if *p = min(*p+1, maxMisses); !missed {
		*p = 0
	}
}

// worldFrame matches the names that REP 105 gives to frames fixed to the world.
var worldFrame = regexp.MustCompile(`(^|[/_])(world|map|odom|earth)$`)

func (f *Feed) deadline(image *picture) time.Duration {
	return image.arrived + seconds(f.settings.MaxWait)
}

// settle pairs the images, in order, that have all they can expect or have waited long enough.
func (f *Feed) settle(now time.Duration, force bool) {
	for len(f.images) > 0 {
		image := f.images[0]
		if !force && len(f.images) <= maxQueued && now < f.deadline(image) && f.awaits(image) {
			return
		}
		f.images = slices.Delete(f.images, 0, 1)
		if f.mode == Newest && len(f.ready) > 0 {
			f.ready[0].Release()
			f.ready, f.skipped = f.ready[:0], f.skipped+1
		}
		f.ready = append(f.ready, f.pair(image))
	}
}

// awaits says whether something that the image needs is likely still to come.
func (f *Feed) awaits(image *picture) bool {
	// An input that has come this far is keeping up, whatever it missed before.
	recent := min(image.stamp-seconds(f.settings.MaxWait), f.lastPaired)
	if f.wantsInfo() && len(f.infos) == 0 && f.info.left() {
		return true
	}
	if f.expectsDepth() && (f.depth.left() || f.depthSeen && f.lastDepth >= recent-f.window()) && f.nearerDepthMayCome(image) {
		return true
	}
	if _, err := f.target(image, image.stamp); err != nil {
		_, err = f.target(image, recent)
		return f.transform.left() || err == nil
	}
	return false
}

func (f *Feed) expectsDepth() bool { return f.sources.Depth || f.depthSeen }

func (f *Feed) wantsInfo() bool { return f.expectsDepth() || f.settings.StatedDiameter > 0 }

func (f *Feed) window() time.Duration { return seconds(f.settings.DepthWindow) }

func (f *Feed) nearerDepthMayCome(image *picture) bool {
	if len(f.depths) == 0 {
		return true
	}
	behind := image.stamp - f.lastDepth
	return behind > min(f.window(), f.depthPeriod/2)
}

// pair gives an image what there is for it now.
func (f *Feed) pair(image *picture) *Pair {
	p := &Pair{Header: image.header, image: image}
	p.frame = engine.Frame{Streamed: true, Stamp: image.stamp, FrameID: f.cameraFrame(image)}
	note := func(err error) bool {
		if err != nil {
			p.frame.Notes = append(p.frame.Notes, err.Error())
		}
		return err != nil
	}
	var err error
	f.depth.note(note(f.pairDepth(p)))
	if len(f.infos) > 0 {
		p.frame.Calibration, err = calibrate(f.infoAt(image.header.Stamp), f.rectified())
	} else if f.wantsInfo() {
		err = errors.New("no camera_info has come, so there are no positions")
	}
	if f.wantsInfo() { // Else positions are not expected, and an uncalibrated webcam is no fault.
		f.info.note(note(err))
		note(doubtFrame(p.frame.FrameID, f.settings.CameraFrame != ""))
	}
	p.frame.Target, err = f.target(image, image.stamp)
	f.transform.note(note(err))
	f.lastPaired = image.stamp
	return p
}

// pairDepth gives a pair the depth of the nearest stamp within the window.
func (f *Feed) pairDepth(p *Pair) error {
	if !f.expectsDepth() {
		return nil
	}
	stamp := p.image.stamp
	if len(f.depths) == 0 {
		return errors.New("no depth is coming, so there are no measured positions")
	}
	nearest := slices.MinFunc(f.depths, func(a, b *picture) int {
		return cmp.Compare((a.stamp - stamp).Abs(), (b.stamp - stamp).Abs())
	})
	f.dropDepths(func(d *picture) bool { return d.stamp < nearest.stamp })
	p.DepthSkew = new(nearest.stamp - stamp)
	if p.DepthSkew.Abs() > f.window() {
		return errors.New("no depth within locate.depth_window of the image's stamp came within locate.max_wait: depth is late, has stopped or runs on another clock")
	}
	nearest.paired = true
	nearest.users.Add(1)
	p.depth = nearest
	p.frame.DepthApart = tf.Name(nearest.header.FrameID) != tf.Name(p.Header.FrameID)
	return nil
}

// infoAt returns the calibration of that stamp, as a region of interest may move, or else the last.
func (f *Feed) infoAt(stamp msgs.Time) *msgs.CameraInfo {
	for i := range slices.Backward(f.infos) {
		if f.infos[i].Header.Stamp == stamp {
			return &f.infos[i]
		}
	}
	return &f.infos[len(f.infos)-1]
}

func (f *Feed) rectified() bool {
	if f.settings.ImageGeometry == settings.GeometryAuto {
		return rectifiedTopic.MatchString(f.sources.ImageTopic)
	}
	return f.settings.ImageGeometry == settings.GeometryRectified
}

var rectifiedTopic = regexp.MustCompile(`(^|[/_])rect(ified)?($|[/_])`)

func (f *Feed) cameraFrame(image *picture) string {
	return tf.Name(cmp.Or(f.settings.CameraFrame, image.header.FrameID))
}

// doubtFrame warns of a name that an optical frame is unlikely to have, unless the user chose it.
func doubtFrame(frame string, chosen bool) error {
	switch {
	case frame == "":
		return errors.New("the image's frame_id is empty: set camera_frame")
	case !chosen && strings.HasSuffix(frame, "_link") && !strings.Contains(frame, "optical"):
		return fmt.Errorf("the image's frame %q is named like a camera's body, but positions have z forward: unless it is an optical frame, set camera_frame", frame)
	}
	return nil
}

// target places an image's camera in target_frame at a stamp. It is nil if none is set.
func (f *Feed) target(image *picture, stamp time.Duration) (*engine.Target, error) {
	s, frame, target := &f.settings, f.cameraFrame(image), tf.Name(f.settings.TargetFrame)
	if target == "" {
		return nil, nil
	}
	if s.CameraFrame == "" && !strings.Contains(frame, "optical") {
		if optical := f.transforms.OpticalBelow(frame); optical != "" {
			return nil, fmt.Errorf("the image's frame %q is not optical, as TF has %q below it, so positions are not transformed: set camera_frame", frame, optical)
		}
	}
	pose, err := f.transforms.Lookup(target, frame, stamp+seconds(s.TimeOffset))
	if err != nil {
		return nil, fmt.Errorf("positions stay in the camera's frame: %w", err)
	}
	fixed := s.Track.TargetMotion == settings.MotionFixed
	if s.Track.TargetMotion == settings.MotionAuto && target != frame {
		fixed = !f.transforms.Rides(target) || worldFrame.MatchString(target)
	}
	return &engine.Target{Frame: target, Pose: pose, Fixed: fixed}, nil
}
