// Package fruit defines what the product reports of one fruit.
package fruit

import "orchard/apple_detector/geom"

// Fruit is one fruit seen in one frame. It is both the JSON form and the wire
// form of msg/Fruit.msg, which documents each field; keep the two in one order.
type Fruit struct {
	geom.Circle
	XStddev         float64      `json:"x_stddev"`
	YStddev         float64      `json:"y_stddev"`
	RadiusStddev    float64      `json:"radius_stddev"`
	Score           float64      `json:"score"`
	VisibleFraction float64      `json:"visible_fraction"`
	HiddenBy        []uint32     `json:"hidden_by"`
	CutByFrame      bool         `json:"cut_by_frame"`
	Contour         []geom.Pixel `json:"contour"`
	Colour          Colour       `json:"colour"`

	ID    uint64 `json:"id"`
	State State  `json:"state"`

	Position       *geom.Vec      `json:"position,omitempty"`
	PositionStatus PositionStatus `json:"position_status"`
	Diameter       float64        `json:"diameter,omitempty"`
	Covariance     []float64      `json:"covariance,omitempty"`

	Cluster  uint32   `json:"cluster"`
	SizeRank uint32   `json:"size_rank"`
	SizeTied bool     `json:"size_tied"`
	Touching []uint32 `json:"touching"`

	PickOrder      uint32         `json:"pick_order"`
	HeldBack       HeldBack       `json:"held_back"`
	ApproachStatus ApproachStatus `json:"approach_status"`
	Approach       *geom.Vec      `json:"approach,omitempty"`
	PreGrasp       *geom.Pose     `json:"pre_grasp,omitempty"`
	Grasp          *geom.Pose     `json:"grasp,omitempty"`
}

// Colour is a std_msgs/ColorRGBA.
type Colour struct {
	R float32 `json:"r"`
	G float32 `json:"g"`
	B float32 `json:"b"`
	A float32 `json:"a"`
}

// Sphere returns the shape of a fruit that has a position.
func (f *Fruit) Sphere() geom.Sphere {
	return geom.Sphere{Centre: *f.Position, Radius: f.Diameter / 2}
}

// Uncertainty returns the covariance of a fruit that has a position.
func (f *Fruit) Uncertainty() geom.Mat4 {
	var m geom.Mat4
	for i := range m {
		m[i] = geom.Vec4(f.Covariance[4*i:])
	}
	return m
}

// Place sets the position, the diameter and their covariance.
func (f *Fruit) Place(s geom.Sphere, covariance geom.Mat4) {
	if f.Position == nil {
		both := new(struct { // One allocation.
			position   geom.Vec
			covariance [16]float64
		})
		f.Position, f.Covariance = &both.position, both.covariance[:]
	}
	*f.Position, f.Diameter = s.Centre, 2*s.Radius
	for i := range covariance {
		copy(f.Covariance[4*i:], covariance[i][:])
	}
}
