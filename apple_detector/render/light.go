package render

import "math"

// Colour is red, green and blue from 0 to 1, as a screen shows them.
type Colour struct{ R, G, B float64 }

func (c Colour) times(k float64) Colour { return Colour{c.R * k, c.G * k, c.B * k} }

func (c Colour) towards(o Colour, t float64) Colour {
	return Colour{c.R + (o.R-c.R)*t, c.G + (o.G-c.G)*t, c.B + (o.B-c.B)*t}
}

// Light is the sun, the sky and the camera's response to them.
type Light struct {
	Azimuth   float64 // where the sun is in the picture: radians from +x towards +y
	Elevation float64 // the sun's angle out of the picture's plane: π/2 is behind the camera, negative is backlight
	Sun, Sky  float64 // strengths; a sum of about 1.3 is well exposed
	Softness  float64 // of shadows' edges, 0 to 1
	Contact   float64 // how much a fruit darkens what is just behind it, 0 to 1
	Dapple    float64 // the size, in pixels, of the shadows of unseen leaves; 0 for none
	Warmth    float64 // white balance: -1 is bluish, 1 is evening
	Haze      float64 // veiling glare, 0 to 1
}

// Daylight is mild sun from the upper left.
var Daylight = Light{Azimuth: -2.2, Elevation: 0.9, Sun: 0.75, Sky: 0.65, Softness: 0.5, Contact: 0.5}

func (r random) light(size float64) Light {
	l := Light{
		Azimuth: -math.Pi/2 + r.between(-1.7, 1.7), Elevation: r.between(0.3, 1.4),
		Sun: r.between(0.6, 1.5), Sky: r.between(0.3, 0.95), Softness: r.logBetween(0.08, 0.7),
		Contact: r.between(0.1, 0.8), Warmth: 0.3 * r.NormFloat64(),
	}
	switch weather := r.Float64(); {
	case weather < 0.3: // overcast
		l.Sun, l.Sky, l.Softness, l.Haze = r.between(0.1, 0.4), r.between(0.75, 1.6), 1, r.between(0, 0.12)
	case weather < 0.42: // backlight
		l.Elevation, l.Sky, l.Haze = r.between(-0.7, 0.1), r.between(0.3, 1.1), r.between(0, 0.15)
	case weather < 0.7:
		l.Dapple = size * r.between(0.6, 2)
	}
	return l
}

// vector has x to the right, y down and z towards the camera.
type vector struct{ x, y, z float64 }

func (v vector) dot(o vector) float64 { return v.x*o.x + v.y*o.y + v.z*o.z }

func (v vector) cross(o vector) vector {
	return vector{v.y*o.z - v.z*o.y, v.z*o.x - v.x*o.z, v.x*o.y - v.y*o.x}
}

func (v vector) unit() vector {
	k := 1 / math.Sqrt(v.dot(v))
	return vector{v.x * k, v.y * k, v.z * k}
}

// surface is what the light meets at one pixel.
type surface struct {
	colour       Colour
	normal       vector
	gloss        float64 // the highlight's strength
	polish       int     // the highlight falls off as the cosine to the power 2^polish
	bloom        float64 // pale sheen at grazing angles
	translucency float64
	relief       float64 // depth beyond the layer's, in metres
}

// lamp is a Light made ready for shading.
type lamp struct {
	Light
	sun, halfway vector
	offset       float64 // into the noise
}

func newLamp(l Light, seed uint64) lamp {
	flat := math.Cos(l.Elevation)
	sun := vector{flat * math.Cos(l.Azimuth), flat * math.Sin(l.Azimuth), math.Sin(l.Elevation)}
	return lamp{l, sun, vector{sun.x, sun.y, sun.z + 1.001}.unit(), newRandom(seed).offset()}
}

// shade works in linear light, taking the screen's gamma to be 2.
func (l *lamp) shade(s *surface, x, y, shadow, contact float64) Colour {
	sun := l.Sun * (1 - shadow)
	if l.Dapple > 0 && sun > 0 {
		sun *= clamp(0.8 + fractal(x/l.Dapple+l.offset, y/l.Dapple)/(0.05+0.5*l.Softness))
	}
	sky := l.Sky * (0.55 + 0.35*s.normal.z - 0.3*s.normal.y) * (1 - contact)
	facing := s.normal.dot(l.sun)
	diffuse, through := sky+sun*clamp(facing), sun*s.translucency*clamp(0.2-facing)

	highlight := clamp(s.normal.dot(l.halfway))
	for range s.polish {
		if highlight *= highlight; highlight < 1e-4 {
			highlight = 0
			break
		}
	}
	grazing := 1 - s.normal.z
	white := s.gloss*highlight*(sun+0.2*sky) + s.bloom*(0.15+grazing*grazing)*(sky+0.3*sun)

	c := s.colour
	return l.expose(c.R*c.R*(diffuse+1.3*through)+white, c.G*c.G*(diffuse+1.5*through)+white, c.B*c.B*(diffuse+0.2*through)+1.1*white)
}

func (l *lamp) expose(r, g, b float64) Colour {
	c := Colour{clamp(math.Sqrt(r) * (1 + 0.1*l.Warmth)), clamp(math.Sqrt(g)), clamp(math.Sqrt(b) * (1 - 0.14*l.Warmth))}
	return c.towards(Colour{1, 1, 1}, l.Haze)
}
