// Package render draws orchard scenes whose truth is exact, for tests, training
// and the demo. The same scene always gives the same pixels.
package render

import (
	"image"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/geom"
)

// Scene is a list of things in front of a backdrop. Things do not pierce each
// other: the one of smaller depth hides the other wherever they overlap.
type Scene struct {
	Width, Height int
	Camera        Camera // if zero, a focal length of Width and a central principal point
	Light         Light  // if zero, Daylight
	Backdrop      Backdrop
	Things        []Thing
	Noise         float64 // the sensor's standard deviation, in grey levels
	Seed          uint64  // of the backdrop, the dappled sunlight and the noise
}

// Camera is a pinhole camera, in pixels.
type Camera struct{ Fx, Fy, Cx, Cy float64 }

// Thing is a Fruit, Leaf, Branch, Knot or Plate.
type Thing interface {
	// layers returns the thing's parts, ready to draw.
	layers(Camera) []layer
}

// What Picture.Owner holds where no fruit is seen.
const (
	OwnerBackdrop = -1
	OwnerOther    = -2
)

// Picture is a rendered scene. Its maps hold a value a pixel, row by row.
type Picture struct {
	Image frame.Image
	Alpha []uint8   // opacity; below 255 only where a transparent backdrop shows
	Owner []int32   // what fills most of the pixel: an index into Fruit, OwnerBackdrop or OwnerOther
	Depth []float32 // the owner's distance along the optical axis, in metres; 0 for sky
	Fruit []Truth   // in the order of Scene.Things
}

// Truth is what a perfect detector would say of one fruit.
type Truth struct {
	// Circle is the whole fruit's. If the outline is not round, it has the outline's centre and mean radius.
	geom.Circle
	Depth           float64 `json:"depth"`            // of the centre
	VisibleFraction float64 `json:"visible_fraction"` // of the whole area; what the frame cuts off is not visible
	HiddenBy        []int   `json:"hidden_by"`        // fruit seen inside this one's outline
	CutByFrame      bool    `json:"cut_by_frame"`
}

// shape is the geometry and the look of one layer.
type shape interface {
	// inside returns how far (x, y) is within the outline, in pixels; negative outside.
	inside(x, y float64) float64
	surface(x, y float64) surface
}

// layer is a shape at a depth.
type layer struct {
	shape
	bounds image.Rectangle
	depth  float64
	owner  int32   // set by Render for the body of a fruit
	throw  float64 // how far its shadow falls, in pixels; 0 for none
	blur   float64 // added to the edge's width of one pixel
}

// around returns the pixels that a shape within the given limits can touch.
func around(x0, y0, x1, y1 float64) image.Rectangle {
	return image.Rect(int(x0)-2, int(y0)-2, int(x1)+3, int(y1)+3)
}
