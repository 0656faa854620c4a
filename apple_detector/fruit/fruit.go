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
}
