package msgs

import (
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
)

// MarkerArray is shapes for RViz to draw.
type MarkerArray struct {
	Markers []Marker
}

// TypeName implements Message.
func (MarkerArray) TypeName() string { return "visualization_msgs/msg/MarkerArray" }

// Marker is one such shape, known by NS and ID.
type Marker struct {
	Header          Header
	NS              string
	ID              int32
	Type            int32
	Action          int32
	Pose            geom.Pose
	Scale           geom.Vec
	Color           fruit.Colour
	Lifetime        Duration
	FrameLocked     bool
	Points          []geom.Vec
	Colors          []fruit.Colour
	TextureResource string
	Texture         CompressedImage
	UVCoordinates   []struct{ U, V float32 }
	Text            string
	MeshResource    string
	MeshFile        struct {
		Filename string
		Data     []byte
	}
	MeshUseEmbeddedMaterials bool
}

// Values of Marker.Type.
const (
	MarkerArrow  int32 = 0
	MarkerSphere int32 = 2
	MarkerText   int32 = 9
)

// Values of Marker.Action.
const (
	MarkerAdd    int32 = 0
	MarkerDelete int32 = 2
)
