package feed

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/ros/msgs"
)

// calibrate returns the calibration of the image as published, by REP 104.
func calibrate(info *msgs.CameraInfo, rectified bool) (*camera.Calibration, error) {
	c := &camera.Calibration{Fx: info.K[0], Fy: info.K[4], Cx: info.K[2], Cy: info.K[5]}
	if rectified && info.P[0] != 0 {
		c.Fx, c.Fy, c.Cx, c.Cy = info.P[0], info.P[5], info.P[2], info.P[6]
	}
	if sound := c.Fx > 0 && c.Fy > 0 && finite(c.Fx, c.Fy, c.Cx, c.Cy) && finite(info.D...); !sound {
		return nil, errors.New("camera_info holds no calibration (a focal length is 0, or a number is not finite), so there are no positions: calibrate the camera")
	}
	if !rectified {
		if err := setLens(c, info); err != nil {
			return nil, err
		}
	}
	roi := info.ROI
	if roi.Width == 0 || roi.Height == 0 {
		roi = msgs.RegionOfInterest{Width: info.Width, Height: info.Height}
	}
	across, down := max(1, info.BinningX), max(1, info.BinningY)
	c.Width, c.Height = int(roi.Width/across), int(roi.Height/down)
	c.Fx, c.Cx = c.Fx/float64(across), (c.Cx-float64(roi.XOffset))/float64(across)
	c.Fy, c.Cy = c.Fy/float64(down), (c.Cy-float64(roi.YOffset))/float64(down)
	return c, nil
}

func setLens(c *camera.Calibration, info *msgs.CameraInfo) error {
	distorts := func(d []float64) bool { return slices.ContainsFunc(d, func(k float64) bool { return k != 0 }) }
	known := 0 // Coefficients.
	switch model := info.DistortionModel; {
	case model == "equidistant": // A fisheye is no pinhole, even with no coefficients.
		c.Lens, known = camera.Equidistant, 4
	case (model == "plumb_bob" || model == "rational_polynomial") && distorts(info.D):
		c.Lens, known = camera.Rational, 8
	}
	if distorts(info.D[copy(c.D[:known], info.D):]) {
		return fmt.Errorf("camera_info's distortion model %.40q with %d coefficients is not supported, so there are no positions: "+
			"use plumb_bob, rational_polynomial or equidistant, or a rectified image", info.DistortionModel, len(info.D))
	}
	return nil
}

func finite(numbers ...float64) bool {
	return !slices.ContainsFunc(numbers, func(n float64) bool { return math.IsNaN(n) || math.IsInf(n, 0) })
}
