package engine

import (
	"fmt"
	"math"
	"slices"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/locate"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/track"
)

const (
	noteNotAligned = "depth is not aligned to colour (%s), so it is not used: remap depth to the aligned topic, such as " +
		"aligned_depth_to_color/image_raw (RealSense, with align_depth.enable), depth_to_rgb/image_raw (Azure Kinect) or " +
		"depth_registered/image_rect (depth_image_proc); if it is aligned, set locate.depth_aligned"
	noteImplausible = "depth makes every fruit an impossible size: check its unit (16UC1 is millimetres, 32FC1 metres), or set locate.depth_scale"
)

// locate gives the fruit colours and positions. It returns what the later stages
// need to know of the frame, and the frame's notes.
func (e *Engine) locate(fruits []fruit.Fruit, f Frame, mask camera.Mask, s settings.Locate) (track.Frame, []string) {
	view := &camera.View{Mask: mask, Pose: geom.Identity()}
	notes := slices.Clip(f.Notes)
	for i := range fruits {
		fruits[i].State, fruits[i].PositionStatus = fruit.Untracked, fruit.NoCalibration
	}
	locate.Colours(fruits, f.Image, mask)

	if c := f.Calibration; c != nil && (c.Width != f.Image.Width || c.Height != f.Image.Height) {
		notes = append(notes, fmt.Sprintf("camera_info is for images of %d x %d, not %d x %d, so there are no positions: remap camera_info to this image's own",
			c.Width, c.Height, f.Image.Width, f.Image.Height))
	} else if c != nil {
		apart := misalignment(f, s.DepthAligned)
		view.Calibration = c
		if f.Depth != nil && apart == "" {
			view.Depth = new(*f.Depth)
			view.DepthZoom = float64(f.Depth.Width) / float64(f.Image.Width)
			if s.DepthScale > 0 {
				view.Depth.Unit = s.DepthScale
			}
		}
		e.locator.Locate(fruits, view, s)
		if apart != "" {
			notes = append(notes, fmt.Sprintf(noteNotAligned, apart))
			restate(fruits, fruit.NoDepth, fruit.DepthNotAligned)
		}
		if has(fruits, fruit.Implausible) && !has(fruits, fruit.Measured) {
			notes = append(notes, noteImplausible)
		}
	}

	placed := track.Frame{Stamp: f.Stamp, View: view}
	switch {
	case f.Target != nil:
		view.Pose = f.Target.Pose
		placed.PositionFrame, placed.Transformed, placed.Fixed = f.Target.Frame, f.Target.Frame != f.FrameID, f.Target.Fixed
		transform(fruits, view.Pose)
	case s.TargetFrame != "":
		restate(fruits, fruit.Measured, fruit.Untransformed)
	default:
		placed.PositionFrame = f.FrameID
	}
	return placed, notes
}

// misalignment says why a frame's depth does not match its picture, if it does not.
// An equal size is no proof that it does.
func misalignment(f Frame, trusted bool) string {
	if f.Depth == nil {
		return ""
	}
	sameSize := f.Depth.Width == f.Image.Width && f.Depth.Height == f.Image.Height
	sameShape := math.Abs(float64(f.Depth.Width*f.Image.Height)/float64(f.Image.Width)-float64(f.Depth.Height)) < 1
	switch {
	case !sameShape || !sameSize && !trusted:
		return fmt.Sprintf("it is %d x %d, and the image %d x %d", f.Depth.Width, f.Depth.Height, f.Image.Width, f.Image.Height)
	case f.DepthApart && !trusted:
		return "their frame_ids differ"
	}
	return ""
}

func transform(fruits []fruit.Fruit, camera geom.Pose) {
	for i := range fruits {
		if f := &fruits[i]; f.Position != nil {
			f.Place(geom.Sphere{Centre: camera.Apply(*f.Position), Radius: f.Diameter / 2}, f.Uncertainty().Rotated(camera.Orientation))
		}
	}
}

func has(fruits []fruit.Fruit, status fruit.PositionStatus) bool {
	return slices.ContainsFunc(fruits, func(f fruit.Fruit) bool { return f.PositionStatus == status })
}

func restate(fruits []fruit.Fruit, from, to fruit.PositionStatus) {
	for i := range fruits {
		if fruits[i].PositionStatus == from {
			fruits[i].PositionStatus = to
		}
	}
}
