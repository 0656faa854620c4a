package young

import (
	"cmp"
	"image"
	"slices"

	"orchard/apple_detector/detect/stage"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/vision/hough"
	"orchard/apple_detector/vision/pyramid"
)

// Proposer runs the stages up to the Hough transform, for detection and training alike.
type Proposer struct {
	// Pyramid holds the last picture.
	Pyramid pyramid.Pyramid

	settings   settings.Detect
	segmenter  segmenter
	transform  hough.Transform
	candidates []hough.Peak
}

// NewProposer returns a proposer for checked settings.
func NewProposer(s settings.Detect) *Proposer { return &Proposer{settings: s} }

// Propose returns the circles that may be fruit, in input pixels, strongest
// first. They are valid until the next call.
func (p *Proposer) Propose(picture frame.Image, watch stage.Watcher) ([]hough.Peak, error) {
	if err := frame.CheckSize(picture.Width, picture.Height); err != nil {
		return nil, err
	}
	if err := p.Pyramid.Build(picture, p.settings.Young.LongSide); err != nil {
		return nil, err
	}
	p.candidates = p.candidates[:0]
	for i, levels := 0, p.levels(); i < len(levels); i++ {
		p.search(&levels[i], watch)
		watch = nil // The largest level stands for the others.
	}
	slices.SortFunc(p.candidates, func(a, b hough.Peak) int { return cmp.Compare(b.Strength, a.Strength) })
	return p.candidates, nil
}

// levels returns the fewest levels on which the Hough radii cover the radii wanted.
func (p *Proposer) levels() []pyramid.Level {
	s, all := p.settings, p.Pyramid.Levels
	if s.Young.LongSide > 0 {
		return all[:1]
	}
	const rounding = 1.05 // Odd sides make a level a little less than half the last.
	first := 0
	for first+1 < len(all) && s.MinRadius*all[first+1].Scale()*rounding >= s.Young.HoughMinRadius {
		first++
	}
	last := first
	for last+1 < len(all) && s.MaxRadius*all[last].Scale() > s.Young.HoughMaxRadius {
		last++
	}
	return all[first : last+1]
}

func (p *Proposer) search(level *pyramid.Level, watch stage.Watcher) {
	s := p.settings
	p.segmenter.segment(level.Image, s.Young, watch)
	colour, mask := &p.segmenter.colour, &p.segmenter.mask
	options := hough.Options{
		MinRadius: s.Young.HoughMinRadius, MaxRadius: s.Young.HoughMaxRadius,
		EdgeThreshold: s.Young.EdgeThreshold, MinStrength: 1 - s.Young.Sensitivity, Smoothing: s.Young.HoughSmoothing,
		EitherSide: s.Young.HoughEitherSide,
	}
	if s.Young.LongSide == 0 && level.Scale() == 1 { // No larger level can take smaller fruit.
		options.MinRadius = min(options.MinRadius, s.MinRadius)
	}
	input := colour
	if s.Young.HoughInput == settings.HoughOnMask {
		input = mask
	}
	for _, peak := range p.transform.Find(input, options) {
		inMask := input == mask || touches(mask, peak)
		peak.Circle = level.ToInput(peak.Circle)
		// The radius is still rough, so the limits are applied loosely here.
		if inMask && peak.Radius >= 0.8*s.MinRadius && 0.8*peak.Radius <= s.MaxRadius {
			p.candidates = append(p.candidates, peak)
		}
	}
}

// touches reports whether the mask holds any of nine points about the middle
// of a circle, whose very centre may be a calyx, a highlight or a twig.
func touches(mask *image.Gray, peak hough.Peak) bool {
	for i := range 9 {
		x, y := peak.X+float64(i%3-1)*peak.Radius/2, peak.Y+float64(i/3-1)*peak.Radius/2
		if mask.GrayAt(int(x+0.5), int(y+0.5)).Y != 0 {
			return true
		}
	}
	return false
}
