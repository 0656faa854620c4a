package settings

import (
	"fmt"
	"slices"
)

// The values of Locate.ImageGeometry.
const (
	GeometryAuto      = "auto"
	GeometryRectified = "rectified"
)

// Locate holds the settings of 3-D positions.
type Locate struct {
	TargetFrame string    `name:"target_frame" help:"The frame to give positions in, by TF at the image's stamp. Empty for the image's own."`
	CameraFrame string    `name:"camera_frame" help:"The camera's optical frame (z forward, x right, y down), where the image's header names another or none."`
	TimeOffset  float64   `name:"time_offset" default:"0" range:"-10,10" unit:"s" help:"Added to the image's stamp to look up TF: negative for a camera that stamps its images late."`
	Mask        []float64 `name:"mask" default:"[]" range:"0,1" help:"Rectangles in which the camera sees the gripper: left, top, right and bottom of each, as fractions of the image. Colour and depth there are ignored."`

	ImageGeometry  string  `name:"locate.image_geometry" default:"auto" choices:"auto,raw,rectified" help:"Whether the image is raw (camera_info's K and D apply) or rectified (P does). With auto it is rectified if its topic's name says rect."`
	DepthAligned   bool    `name:"locate.depth_aligned" default:"false" help:"Trust that depth shows the same view as colour, though its frame or resolution differs."`
	DepthScale     float64 `name:"locate.depth_scale" default:"0" range:"0,1000" unit:"m" help:"Metres per count of depth. 0 follows the encoding: 0.001 for 16UC1, 1 for 32FC1."`
	DepthError     float64 `name:"locate.depth_error" default:"0.001" range:"0,0.2" help:"The depth camera's bias, which no averaging removes: one standard deviation, as a fraction of range. It widens the covariance."`
	DepthWindow    float64 `name:"locate.depth_window" default:"0.02" range:"0,10" unit:"s" help:"The most that the stamps of an image and its depth may differ by. Widen it only for a camera that stands still."`
	MaxWait        float64 `name:"locate.max_wait" default:"0.15" range:"0,2" unit:"s" help:"The longest that an image waits for its depth, calibration or transform before it goes on without."`
	StatedDiameter float64 `name:"locate.stated_diameter" default:"0" range:"0,0.3" unit:"m" help:"The diameter to assume where depth gives no range. Such positions are flagged. 0 gives none."`
}

func (l Locate) check() error {
	if len(l.Mask)%4 != 0 {
		return fmt.Errorf("mask must hold four numbers a rectangle (left, top, right, bottom), not %d in all", len(l.Mask))
	}
	for r := range slices.Chunk(l.Mask, 4) {
		if r[0] > r[2] || r[1] > r[3] {
			return fmt.Errorf("mask must give left before right and top before bottom, not %v", r)
		}
	}
	return nil
}
