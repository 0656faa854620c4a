package track

import (
	"orchard/apple_detector/camera"
	"orchard/apple_detector/geom"
)

const (
	// The weight that earlier sightings keep at each new one.
	memory = 0.9

	// How far, in metres, a hanging fruit moves while it still counts as still.
	sway = 0.0005

	// Chi-square of four degrees of freedom exceeds this once in a thousand times.
	maxSurprise = 18.5

	// After so many surprising sightings in a row, the fruit has moved.
	maxSurprises = 3
)

// place is where a fruit is. Sightings from one viewpoint share their errors, so
// they are fused by covariance intersection (Julier and Uhlmann, 1997): the good
// ones count for more, but no number of them makes the result surer than the best.
type place struct {
	frame           string // Empty until it is known.
	fixed, measured bool
	sphere          geom.Sphere
	covariance      geom.Mat4

	information geom.Mat4 // The weighted sum of the sightings' inverse covariances.
	weight      float64
	surprises   int
}

// update takes in a sighting, and returns the best estimate for this frame. That
// is the sighting itself if it disagrees with the earlier ones.
func (p *place) update(sphere geom.Sphere, covariance geom.Mat4, measured bool, f Frame) (geom.Sphere, geom.Mat4) {
	information, ok := covariance.Inverse()
	if ok && f.Fixed && p.fixed && measured && p.measured {
		change := sphere.Vec4().Plus(-1, p.sphere.Vec4())
		expected, _ := p.covariance.Plus(1, covariance).Plus(sway*sway, geom.Diagonal(geom.Vec4{1, 1, 1, 1})).Inverse()
		sum := information.Plus(memory, p.information)
		if inverse, ok := sum.Inverse(); ok && change.Dot(expected.Apply(change)) < maxSurprise {
			p.information, p.weight, p.surprises = sum, 1+memory*p.weight, 0
			p.sphere = p.sphere.Vec4().Plus(1, inverse.Apply(information.Apply(change))).Sphere()
			p.covariance = inverse.Scale(p.weight)
			return p.sphere, p.covariance
		}
		if p.surprises++; p.surprises < maxSurprises {
			return sphere, covariance
		}
	}
	*p = place{
		frame: f.PositionFrame, fixed: f.Fixed, measured: measured,
		sphere: sphere, covariance: covariance, information: information, weight: 1,
	}
	return sphere, covariance
}

// seenFrom returns the sphere in the camera's frame.
func (p *place) seenFrom(view *camera.View) geom.Sphere {
	return geom.Sphere{Centre: view.Pose.Inverse().Apply(p.sphere.Centre), Radius: p.sphere.Radius}
}

// showsEmpty says whether depth sees right through the place. A leaf in front,
// a hole or the image's edge says nothing of it.
func (p *place) showsEmpty(view *camera.View) bool {
	if view.Calibration == nil || view.Depth == nil {
		return false
	}
	s := p.seenFrom(view)
	if _, _, ok := view.Calibration.Sees(s.Centre); !ok {
		return false
	}
	through := 0
	for _, offset := range [...]geom.Vec{{}, {X: 0.5}, {X: -0.5}, {Y: 0.5}, {Y: -0.5}} {
		if view.DepthTowards(s.Centre.Add(offset.Scale(s.Radius))) > s.Centre.Z+s.Radius/2 {
			through++
		}
	}
	return through >= 3
}
