package render

import (
	"math"

	"orchard/apple_detector/geom"
)

// Fruit is an apple, given either as a Circle at a Depth or as a Sphere.
type Fruit struct {
	Circle  geom.Circle
	Depth   float64 // of the centre, in metres
	Sphere  Sphere  // replaces Circle and Depth if its Radius is not zero
	Variety Variety
	Oblate  float64 // the outline's long axis is 1+Oblate times the mean, its short one 1-Oblate; real fruit reach 0.1
	Lumpy   float64 // the height of lobes, as a fraction of the radius; real fruit reach 0.03
	Stem    bool
	Seed    uint64 // of the skin and of which way the fruit points
}

// Sphere is in metres in the camera's optical frame: x right, y down, z ahead.
// It must lie wholly ahead of the camera.
type Sphere struct{ X, Y, Z, Radius float64 }

// outline returns the centre and the mean radius of the ellipse that the camera sees, and its longer half axis.
func (s Sphere) outline(c Camera) (circle geom.Circle, reach float64) {
	k := s.Z*s.Z - s.Radius*s.Radius
	minor, major := s.Radius/math.Sqrt(k), s.Radius*math.Sqrt(s.X*s.X+s.Y*s.Y+k)/k
	return geom.Circle{X: c.Cx + c.Fx*s.X*s.Z/k, Y: c.Cy + c.Fy*s.Y*s.Z/k, Radius: (c.Fx + c.Fy) * (minor + major) / 4},
		max(c.Fx, c.Fy) * major
}

// body is a fruit without its stem.
type body struct {
	skin
	circle geom.Circle
	camera Camera
	sphere Sphere
	// For a sphere: the line of sight to its centre, two directions across that, and the cotangent of its angular radius.
	sight, right, down vector
	cotangent          float64
	metres             float64       // the radius, for a circle
	lobes              [3]complex128 // the outline's harmonics of order 2, 3 and 5
}

func (f Fruit) layers(camera Camera) []layer {
	r := newRandom(f.Seed)
	b := &body{skin: r.skin(f.Variety), circle: f.Circle, camera: camera, sphere: f.Sphere}
	reach := f.Circle.Radius
	if s := f.Sphere; s.Radius != 0 {
		b.circle, reach = s.outline(camera)
		f.Depth = s.Z
		b.sight = vector{s.X, s.Y, s.Z}.unit()
		b.right = vector{0, 1, 0}.cross(b.sight).unit()
		b.down = b.sight.cross(b.right)
		b.cotangent = math.Sqrt((s.X*s.X+s.Y*s.Y+s.Z*s.Z)/(s.Radius*s.Radius) - 1)
	}
	c := b.circle
	b.metres = c.Radius * f.Depth / camera.Fx
	harmonic := func(height, phase float64) complex128 {
		return complex(height*math.Cos(phase), -height*math.Sin(phase))
	}
	// An apple is short along its core.
	b.lobes = [3]complex128{harmonic(-f.Oblate, 2*math.Atan2(b.core.y, b.core.x)), harmonic(0.65*f.Lumpy, r.angle()), harmonic(0.35*f.Lumpy, r.angle())}
	reach *= 1 + math.Abs(f.Oblate) + math.Abs(f.Lumpy)

	layers := []layer{{shape: b, bounds: around(c.X-reach, c.Y-reach, c.X+reach, c.Y+reach), depth: f.Depth, throw: c.Radius * r.between(0.2, 0.7)}}
	if f.Stem {
		at := func(out, sag float64) geom.Pixel {
			return pixelAt(c.X+b.core.x*c.Radius*out, c.Y+c.Radius*(b.core.y*out-sag))
		}
		stem := Branch{
			Path: []geom.Pixel{at(0.95, 0), at(1.25, 0.1), at(r.between(1.4, 1.9), r.between(0.25, 0.5))}, Radius: c.Radius * r.between(0.03, 0.06),
			Depth: f.Depth - math.Copysign(b.metres, b.core.z), Colour: r.blend(Colour{0.4, 0.28, 0.16}, Colour{0.5, 0.55, 0.25}),
		}
		layers = append(layers, stem.layers(camera)...)
	}
	return layers
}

// disk maps the image to a plane in which the outline is the unit circle.
func (b *body) disk(x, y float64) (u, v float64) {
	if b.sphere.Radius == 0 {
		u, v = (x-b.circle.X)/b.circle.Radius, (y-b.circle.Y)/b.circle.Radius
	} else {
		ray := b.ray(x, y)
		k := b.cotangent / ray.dot(b.sight)
		u, v = k*ray.dot(b.right), k*ray.dot(b.down)
	}
	if b.lobes == [3]complex128{} {
		return u, v
	}
	d := length(u, v) + 1e-12
	z := complex(u/d, v/d)
	k := 1 / (1 + real(z*z*(b.lobes[0]+z*(b.lobes[1]+z*z*b.lobes[2]))))
	return u * k, v * k
}

func (b *body) ray(x, y float64) vector {
	return vector{(x - b.camera.Cx) / b.camera.Fx, (y - b.camera.Cy) / b.camera.Fy, 1}
}

func (b *body) inside(x, y float64) float64 {
	return (1 - length(b.disk(x, y))) * b.circle.Radius
}

func (b *body) surface(x, y float64) surface {
	u, v := b.disk(x, y)
	normal := vector{u, v, math.Sqrt(clamp(1 - u*u - v*v))}.unit()
	s := b.at(normal, b.circle.Radius)
	s.relief = -b.metres * normal.z
	if b.sphere.Radius != 0 {
		ray, centre := b.ray(x, y), vector{b.sphere.X, b.sphere.Y, b.sphere.Z}
		along, square := ray.dot(centre), ray.dot(ray)
		s.relief = (along-math.Sqrt(max(0, along*along-square*(centre.dot(centre)-b.sphere.Radius*b.sphere.Radius))))/square - centre.z
	}
	return s
}

func pixelAt(x, y float64) geom.Pixel { return geom.Pixel{X: float32(x), Y: float32(y)} }
