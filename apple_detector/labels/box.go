package labels

import "orchard/apple_detector/geom"

// Box is an upright rectangle, in pixels from the picture's top left corner.
type Box struct{ Left, Top, Right, Bottom float64 }

// Around returns a circle's bounding box, clipped to a picture.
func Around(c geom.Circle, width, height int) Box {
	return Box{
		max(c.X-c.Radius, 0), max(c.Y-c.Radius, 0),
		min(c.X+c.Radius, float64(width)), min(c.Y+c.Radius, float64(height)),
	}
}

// Size returns the width and height.
func (b Box) Size() (width, height float64) { return b.Right - b.Left, b.Bottom - b.Top }

// Area returns the area, which is 0 for a box turned inside out.
func (b Box) Area() float64 {
	width, height := b.Size()
	return max(width, 0) * max(height, 0)
}

// Overlap returns the area that the boxes share.
func (b Box) Overlap(o Box) float64 {
	return Box{max(b.Left, o.Left), max(b.Top, o.Top), min(b.Right, o.Right), min(b.Bottom, o.Bottom)}.Area()
}

// IoU returns the boxes' shared area as a fraction of their union.
func (b Box) IoU(o Box) float64 {
	shared := b.Overlap(o)
	if shared == 0 {
		return 0
	}
	return shared / (b.Area() + o.Area() - shared)
}

// Scaled returns the box in a picture that is stretched by these factors.
func (b Box) Scaled(x, y float64) Box { return Box{b.Left * x, b.Top * y, b.Right * x, b.Bottom * y} }

// IsSliver reports whether the box shows too little of a fruit to expect a
// circle: it is under 12 px across, or longer than 2:1.
func (b Box) IsSliver() bool {
	width, height := b.Size()
	return min(width, height) < 12 || max(width, height) > 2*min(width, height)
}
