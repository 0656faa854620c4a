package camera

import "orchard/apple_detector/geom"

// View is what is known of the space that one picture shows.
type View struct {
	Calibration *Calibration // Nil unless it fits the picture.
	Depth       *Depth       // Nil unless it is aligned to the picture.
	DepthZoom   float64      // Its resolution over the picture's; 0 serves for 1.
	Mask        Mask
	Pose        geom.Pose // The camera, in the frame that positions are given in.
}

// DepthAt returns the depth at a pixel, or 0 if there is none or it is masked.
func (v *View) DepthAt(x, y int) float64 {
	if v.Mask.Hides(x, y) {
		return 0
	}
	if z := v.DepthZoom; z != 0 && z != 1 {
		x, y = Nearest((float64(x)+0.5)*z-0.5), Nearest((float64(y)+0.5)*z-0.5)
	}
	return v.Depth.At(x, y)
}

// DepthTowards returns the depth in the direction of a point with positive Z.
func (v *View) DepthTowards(p geom.Vec) float64 {
	x, y := v.Calibration.Project(p)
	return v.DepthAt(Nearest(x), Nearest(y))
}
