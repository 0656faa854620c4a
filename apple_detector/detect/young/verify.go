package young

import (
	"cmp"
	"math"
	"slices"

	"orchard/apple_detector/geom"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/vision/hog"
	"orchard/apple_detector/vision/hough"
	"orchard/apple_detector/vision/pyramid"
	"orchard/apple_detector/vision/svm"
)

// Candidate is a Hough peak and what the SVMs make of it.
type Candidate struct {
	hough.Peak
	Shape, Colour float64 // Decision values.
	Score         float64
}

// Verifier tells fruit from other circles, without allocating. It is not safe for concurrent use.
type Verifier struct {
	model         *Model
	shape, colour *svm.Evaluator
	shapeValues   [hog.Length]float32
	colourValues  [ColourLength]float32
}

// NewVerifier returns a verifier that applies a model.
func NewVerifier(m *Model) *Verifier {
	return &Verifier{model: m, shape: m.Shape.Evaluator(), colour: m.Colour.Evaluator()}
}

// Score returns how like a fruit a circle's HOG is, from 0 to 1.
func (v *Verifier) Score(picture *pyramid.Pyramid, c geom.Circle) float64 {
	return v.model.ShapeOnly.Score(v.decideShape(picture, c), 0)
}

// Judge scores the likeliest of the peaks, which are strongest first. It reuses buffer for the result.
func (v *Verifier) Judge(buffer []Candidate, picture *pyramid.Pyramid, peaks []hough.Peak, s settings.Young) []Candidate {
	largest := picture.Levels[0]
	most := int(math.Ceil(float64(s.MaxCandidates) * max(float64(largest.Width*largest.Height)/1e6, 0.5)))
	candidates, calibration := buffer[:0], v.model.ShapeOnly
	if s.ColourCheck {
		// Colour costs a tenth as much as shape, so it can be asked about more.
		candidates, calibration = v.screen(candidates, picture, peaks[:min(len(peaks), 10*most)], s.ColourMargin), v.model.Both
	} else {
		for _, peak := range peaks {
			candidates = append(candidates, Candidate{Peak: peak})
		}
	}
	candidates = candidates[:min(len(candidates), most)]
	for i := range candidates {
		c := &candidates[i]
		c.Shape = v.decideShape(picture, c.Circle)
		c.Score = calibration.Score(c.Shape, c.Colour)
	}
	return candidates
}

func (v *Verifier) decideShape(picture *pyramid.Pyramid, c geom.Circle) float64 {
	DescribeShape(picture, c, &v.shapeValues)
	return v.shape.Decide(v.shapeValues[:])
}

// screen appends to kept the peaks whose colour is within margin of a fruit's, likeliest first.
func (v *Verifier) screen(kept []Candidate, picture *pyramid.Pyramid, peaks []hough.Peak, margin float64) []Candidate {
	for _, peak := range peaks {
		DescribeColour(picture, peak, &v.colourValues)
		if colour := v.colour.Decide(v.colourValues[:]); colour > -margin {
			kept = append(kept, Candidate{Peak: peak, Colour: colour})
		}
	}
	slices.SortFunc(kept, func(a, b Candidate) int { return cmp.Compare(b.Colour, a.Colour) })
	return kept
}
