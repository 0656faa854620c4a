package main

import (
	"fmt"
	"image"
	"slices"

	"orchard/apple_detector/detect/network"
	"orchard/apple_detector/detect/young"
	"orchard/apple_detector/evaluate"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/labels"
	"orchard/apple_detector/render"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/vision/hough"
	"orchard/apple_detector/vision/pyramid"
)

type stagesCommand struct {
	Young []string `help:"Labelled photos of young fruit."`
	Ripe  []string `help:"Labelled photos of ripe fruit."`
	Model string   `help:"A model's folder, in place of the embedded one."`
	Only  bool     `name:"defaults-only" help:"Print the first row alone."`
}

// variant is a change of the default pipelines.
type variant struct {
	name   string
	change func(*settings.Network)
	after  func(*pyramid.Pyramid, []fruit.Fruit) []fruit.Fruit
}

func (c *stagesCommand) Run() error {
	model, err := young.LoadModel("")
	if err != nil {
		return err
	}
	withoutFit := func(s *settings.Network) { s.FitRounds = 0 }
	variants := []variant{
		{name: "Defaults"},
		{name: "No examiner in the score", change: func(s *settings.Network) { s.ExaminerWeight, s.LeafPenalty = 0, 0 }},
		{name: "No colour or size in the score", change: func(s *settings.Network) { s.GreenPenalty, s.SmallPenalty, s.LeafPenalty = 0, 0, 0 }},
		{name: "One look", change: func(s *settings.Network) { s.Looks = 1 }},
		{name: "No second opinion on close calls", change: func(s *settings.Network) { s.CloseCall = 0 }},
		{name: "No fit to the rim", change: withoutFit},
		{name: "Hough for the fit", change: withoutFit, after: measureByHough},
		{name: "HOG and SVM as a veto", after: func(p *pyramid.Pyramid, fruits []fruit.Fruit) []fruit.Fruit {
			verifier := young.NewVerifier(model)
			return slices.DeleteFunc(fruits, func(f fruit.Fruit) bool { return verifier.Score(p, f.Circle) < 0.02 })
		}},
	}
	if c.Only {
		variants = variants[:1]
	}
	pictures := renderings(10)
	var rendered, photographed string
	for _, v := range variants {
		e, err := v.onRenderings(c.Model, pictures)
		if err != nil {
			return err
		}
		rendered += fmt.Sprintf("| %s | %v of %d | %v | %v | %v of %d | %v |\n", v.name, e.found, e.found.of, e.centres, e.radii, e.ordered, e.ordered.of, e.honest)
		for i, path := range slices.Concat(c.Young, c.Ripe) {
			point, s, err := v.onPhotos(c.Model, i < len(c.Young), path)
			if err != nil {
				return err
			}
			photographed += fmt.Sprintf("| %s | %s | %.3f | %.3f | %.3f | %v | %v | %v |\n", v.name, path, point.Precision, point.Recall, point.F1, s.centres, s.radii, s.found)
		}
	}
	_, err = fmt.Print("| Rendered | Found | Centre error | Radius error | Order right | Within 1.96 σ |\n|---|---|---|---|---|---|\n", rendered,
		"\n| Photographed | Set | Precision | Recall | F1 | Centre moves | Radius moves | In both copies |\n|---|---|---|---|---|---|---|---|\n", photographed)
	return err
}

// open returns the variant of one pipeline, and what frees it.
func (v variant) open(model string, isYoung bool) (finder, func(), error) {
	s := settings.Default().Detect
	if s.Network.Model = model; isYoung {
		s.Pipeline = settings.PipelineYoung
	}
	if v.change != nil {
		v.change(&s.Network)
	}
	detector, err := network.New(s)
	var levels pyramid.Pyramid
	return func(picture frame.Image) ([]fruit.Fruit, error) {
		fruits, err := detector.Detect(picture, nil)
		if err != nil || v.after == nil {
			return fruits, err
		}
		if err := levels.Build(picture, 0); err != nil {
			return nil, err
		}
		return v.after(&levels, fruits), nil
	}, func() { detector.Close() }, err
}

func (v variant) onRenderings(model string, pictures []render.Picture) (e exactness, err error) {
	finders := map[bool]finder{}
	for _, kind := range []bool{false, true} {
		find, free, err := v.open(model, kind)
		if err != nil {
			return e, err
		}
		defer free()
		finders[kind] = find
	}
	for i, picture := range pictures {
		fruits, err := finders[isYoung(i)](picture.Image)
		if err != nil {
			return e, err
		}
		e.addScene(picture.Fruit, fruits)
	}
	return e, nil
}

func (v variant) onPhotos(model string, isYoung bool, path string) (point evaluate.Point, s steadiness, err error) {
	set, err := labels.Open(path, nil)
	if err != nil {
		return point, s, err
	}
	find, free, err := v.open(model, isYoung)
	if err != nil {
		return point, s, err
	}
	defer free()
	var (
		decoder frame.Decoder
		tally   evaluate.Tally
	)
	for _, photo := range set.Photos {
		picture, boxes, err := photo.Read(&decoder)
		if err != nil {
			return point, s, err
		}
		fruits, err := find(picture)
		if err != nil {
			return point, s, err
		}
		tally.Add(photo.Path, picture.Width, picture.Height, fruits, boxes)
		if err := s.addPhoto(find, picture, fruits); err != nil {
			return point, s, err
		}
	}
	return tally.At(0), s, nil
}

// measureByHough moves each circle to the strongest Hough peak near it, in the red channel, if there is one.
func measureByHough(picture *pyramid.Pyramid, fruits []fruit.Fruit) []fruit.Fruit {
	const side, radius, red = 72, 24.0, 2
	var transform hough.Transform
	patch := image.NewGray(image.Rect(0, 0, side, side))
	middle := geom.Circle{X: (side - 1) / 2.0, Y: (side - 1) / 2.0, Radius: radius}
	for i, f := range fruits {
		step := f.Radius / radius
		picture.Cut(patch.Pix, side, geom.Circle{X: f.X, Y: f.Y, Radius: step * side / 2}, red)
		options := hough.Options{MinRadius: radius / 1.4, MaxRadius: radius * 1.4, EdgeThreshold: 0.05, MinStrength: 0.1, Smoothing: 2, EitherSide: true}
		for _, peak := range transform.Find(patch, options) {
			if closest([]geom.Circle{peak.Circle}, middle, sameFruit) == 0 {
				fruits[i].Circle = geom.Circle{X: f.X + step*(peak.X-middle.X), Y: f.Y + step*(peak.Y-middle.Y), Radius: step * peak.Radius}
				break
			}
		}
	}
	return fruits
}
