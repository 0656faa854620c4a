package msgs

import "orchard/apple_detector/geom"

// SolidPrimitive is a simple shape.
type SolidPrimitive struct {
	Type       uint8
	Dimensions []float64
	Polygon    Polygon
}

// PrimitiveSphere is the SolidPrimitive.Type whose one dimension is its radius.
const PrimitiveSphere uint8 = 2

// Mesh is a surface of triangles.
type Mesh struct {
	Triangles []struct{ VertexIndices [3]uint32 }
	Vertices  []geom.Vec
}

// Plane is ax + by + cz + d = 0.
type Plane struct {
	Coef [4]float64
}
