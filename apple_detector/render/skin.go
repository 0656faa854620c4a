package render

import "math"

// Variety is a fruit's colouring.
type Variety int

// The varieties, ripest first.
const (
	Red Variety = iota
	Striped
	Blushed
	Yellow
	Green
	Fruitlet // dull, downy and as green as its leaves
)

// skin is the look of one fruit.
type skin struct {
	ground, blush      Colour
	cover              float64 // -1.5 is no blush, 1.5 is blush all over
	streaks, lenticels float64
	gloss, bloom       float64
	polish             int
	core, east, north  vector  // core points to the stem
	cheek              vector  // the side that the sun has coloured
	calyx, cavity      float64 // angular radii
	offset             float64
}

func (r random) skin(variety Variety) skin {
	direction := func() vector { return vector{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}.unit() }
	s := skin{
		ground:  r.blend(Colour{0.86, 0.8, 0.36}, Colour{0.74, 0.8, 0.36}, Colour{0.92, 0.8, 0.5}),
		blush:   r.blend(Colour{0.82, 0.14, 0.16}, Colour{0.9, 0.25, 0.33}, Colour{0.6, 0.1, 0.16}, Colour{0.92, 0.3, 0.22}, Colour{0.8, 0.28, 0.42}),
		streaks: r.between(0.02, 0.35), lenticels: max(0, r.between(-0.2, 0.6)),
		gloss: r.logBetween(0.06, 0.9), polish: 3 + r.IntN(6), bloom: r.logBetween(0.02, 0.3),
		core: direction(), cheek: direction(), calyx: r.between(0.08, 0.17), cavity: r.between(0.25, 0.5), offset: r.offset(),
	}
	switch pose := r.Float64(); {
	case pose < 0.5: // hanging
		s.core = vector{0.6 * s.core.x, 0.6*s.core.y - 1, 0.8 * s.core.z}.unit()
	case pose < 0.7: // calyx to the camera
		s.core = vector{0.5 * s.core.x, 0.5 * s.core.y, -1}.unit()
	}
	s.east = s.core.cross(s.cheek).unit()
	s.north = s.core.cross(s.east)
	s.cheek.z = math.Abs(s.cheek.z)

	switch variety {
	case Red:
		s.cover = r.between(1.1, 2.2)
	case Striped:
		s.cover, s.streaks = r.between(0.1, 0.8), r.between(0.5, 0.9)
	case Blushed:
		s.cover = r.between(-0.6, 0.3)
	case Yellow:
		s.cover = r.between(-2, -0.9)
	case Green:
		s.ground = r.blend(Colour{0.6, 0.76, 0.32}, Colour{0.68, 0.78, 0.48}, Colour{0.55, 0.7, 0.42}, Colour{0.76, 0.82, 0.55})
		s.blush, s.cover = s.blush.towards(s.ground, 0.45), r.between(-3, -0.3)
	case Fruitlet:
		s.ground = r.blend(Colour{0.46, 0.6, 0.3}, Colour{0.55, 0.66, 0.42}, Colour{0.56, 0.64, 0.3})
		s.blush, s.cover = Colour{0.55, 0.36, 0.28}, r.between(-3, -0.2)
		s.gloss, s.polish, s.calyx = 0.15*s.gloss, 3, r.between(0.15, 0.28)
	}
	s.ground, s.blush = r.vary(s.ground, 0.1), r.vary(s.blush, 0.12)
	return s
}

// at returns the skin where it faces along normal, on a fruit of the given radius in pixels.
func (s *skin) at(normal vector, radius float64) surface {
	e, n, up := normal.dot(s.east), normal.dot(s.north), normal.dot(s.core)
	ring := length(e, n) + 1e-9 // the distance from the core
	turn := 5 + 1.2*up          // so that streaks begin and end
	streak := ring * (0.5*noise(s.offset+turn*e/ring, turn*n/ring) + 0.4*noise(4*turn*e/ring, s.offset+4*turn*n/ring))
	mottle := fractal(s.offset+2.5*normal.x, 2.5*normal.y)
	blush := ease(clamp(0.5 + 0.6*(s.cover+normal.dot(s.cheek)+2*s.streaks*streak+0.4*mottle)))
	colour := s.ground.towards(s.blush, blush).times(1 + 0.05*mottle - 0.25*s.streaks*streak*blush)

	grain := 0.0
	if radius > 20 { // finer than a pixel otherwise
		spread := 34 / (1 + normal.z)
		grain = noise(s.offset+spread*normal.x, spread*normal.y)
		colour = colour.towards(Colour{0.92, 0.86, 0.66}, s.lenticels*clamp(8*(grain-0.8)))
	}
	if hollow := clamp(1 - ring/s.cavity); hollow > 0 {
		// The wall of the dimple faces the core, which turns its shading round.
		k := math.Copysign(5*hollow*(1-hollow)/ring*s.cavity*0.7, up)
		normal = vector{normal.x + k*(s.core.x-up*normal.x), normal.y + k*(s.core.y-up*normal.y), normal.z}
		colour = colour.towards(s.ground.towards(Colour{0.45, 0.38, 0.15}, 0.5), 0.7*hollow).times(1 - 0.45*hollow*hollow)
		if up < 0 {
			colour = colour.towards(Colour{0.17, 0.13, 0.09}, clamp(4*(1+0.5*noise(s.offset+2*e/ring, 2*n/ring)-ring/s.calyx)))
		}
	}
	normal = vector{normal.x + 0.06*mottle + 0.012*grain, normal.y + 0.05*streak, normal.z}.unit()
	return surface{colour: colour, normal: normal, gloss: s.gloss, polish: s.polish, bloom: s.bloom}
}
