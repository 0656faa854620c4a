package main

import (
	"fmt"
	"math"
	"slices"

	"gocv.io/x/gocv"
	"gonum.org/v1/gonum/stat"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/render"
)

// finder is a detector, or one with a stage exchanged.
type finder func(frame.Image) ([]fruit.Fruit, error)

func circlesOf(fruits []fruit.Fruit) []geom.Circle {
	circles := make([]geom.Circle, len(fruits))
	for i, f := range fruits {
		circles[i] = f.Circle
	}
	return circles
}

// share counts how often something held.
type share struct{ held, of int }

func (s *share) add(held bool) {
	if s.of++; held {
		s.held++
	}
}

func (s share) value() float64 { return float64(s.held) / float64(s.of) }
func (s share) String() string { return fmt.Sprintf("%.1f%%", 100*s.value()) }

// spread holds errors, as shares of a radius.
type spread []float64

func (s spread) at(quantile float64) float64 {
	if len(s) == 0 {
		return math.NaN()
	}
	return stat.Quantile(quantile, stat.Empirical, slices.Sorted(slices.Values(s)), nil)
}

func (s spread) String() string { return fmt.Sprintf("%.1f / %.1f%%", 100*s.at(0.5), 100*s.at(0.9)) }

// agreement gathers how well circles agree with others that are the reference.
type agreement struct {
	centres, radii spread
	found          share
}

// add returns the index of the circle that is the wanted one, or -1.
func (a *agreement) add(circles []geom.Circle, wanted geom.Circle) int {
	i := closest(circles, wanted, 0.5)
	if a.found.add(i >= 0); i >= 0 {
		a.centres = append(a.centres, wanted.Distance(circles[i].X, circles[i].Y)/wanted.Radius)
		a.radii = append(a.radii, math.Abs(circles[i].Radius/wanted.Radius-1))
	}
	return i
}

// steadiness compares the fruit of photos with that of mirrored, shifted, re-saved copies.
// Its found is the share, of the fruit in either, that is in both.
type steadiness struct{ agreement }

func (s *steadiness) addPhoto(find finder, photo frame.Image, fruits []fruit.Fruit) error {
	const across, down, quality = 5, 3, 90 // The shift is no multiple of a network's cell, or of a JPEG block.
	moved := frame.NewImage(photo.Width-across, photo.Height-down)
	for y := range moved.Height {
		for x, from, to := 0, photo.Row(y+down), moved.Row(y); x < moved.Width; x++ {
			copy(to[3*x:][:3], from[3*(moved.Width-1-x):])
		}
	}
	resaved, err := throughJPEG(moved, quality)
	if err != nil {
		return err
	}
	copies, err := find(resaved)
	circles := circlesOf(copies)
	for i, c := range circles {
		circles[i].X, circles[i].Y = float64(moved.Width-1)-c.X, c.Y+down
	}
	for _, f := range fruits {
		if i := s.add(circles, f.Circle); i >= 0 {
			circles = slices.Delete(circles, i, i+1)
		}
	}
	s.found.of += len(circles)
	return err
}

func throughJPEG(picture frame.Image, quality int) (frame.Image, error) {
	mat, err := picture.Mat()
	if err != nil {
		return frame.Image{}, err
	}
	defer mat.Close()
	file, err := gocv.IMEncodeWithParams(gocv.JPEGFileExt, mat, []int{gocv.IMWriteJpegQuality, quality})
	if err != nil {
		return frame.Image{}, err
	}
	return new(frame.Decoder).Compressed("jpeg", file)
}

// renderings returns 15 scenes for each unit: round fruit of radius 15 to 250 px, ripe and
// young, among leaves, in pairs, and cut by the frame. Training uses other seeds.
func renderings(units int) (pictures []render.Picture) {
	for _, family := range []struct {
		count int
		render.Orchard
	}{
		{5, render.Orchard{Width: 480, Height: 400, MinRadius: 15, MaxRadius: 60, Leaves: 0.7}},
		{6, render.Orchard{Width: 480, Height: 400, MinRadius: 15, MaxRadius: 100, Leaves: 0.3, Layout: render.LayoutPair}},
		{2, render.Orchard{Width: 1000, Height: 800, MinRadius: 100, MaxRadius: 250, Leaves: 0.3, Layout: render.LayoutPair}},
		{2, render.Orchard{Width: 800, Height: 600, MinRadius: 15, MaxRadius: 250, Leaves: 0.3, Layout: render.LayoutEdge}},
	} {
		family.Round = true
		for i := range units * family.count {
			family.Kind = render.KindRipe
			if isYoung(len(pictures)) {
				family.Kind = render.KindYoung
			}
			pictures = append(pictures, family.Scene(uint64(7000+1000*family.count+i)).Render())
		}
	}
	return pictures
}

func isYoung(rendering int) bool { return rendering%2 == 1 }

// exactness compares circles with the truth of rendered fruit that is at most half hidden.
type exactness struct {
	agreement
	ordered share // Of those hidden a twentieth or more by another, where both were found: said to be behind it.
	honest  share // Of x, y and radius: within 1.96 stated standard deviations.
}

func (e *exactness) addScene(truths []render.Truth, fruits []fruit.Fruit) {
	circles, matches := circlesOf(fruits), make([]int, len(truths))
	for n, truth := range truths {
		if matches[n] = -1; truth.VisibleFraction >= 0.5 {
			matches[n] = e.add(circles, truth.Circle)
		}
	}
	for n, truth := range truths {
		if matches[n] < 0 {
			continue
		}
		f := fruits[matches[n]]
		for _, deviations := range []float64{(f.X - truth.X) / f.XStddev, (f.Y - truth.Y) / f.YStddev, (f.Radius - truth.Radius) / f.RadiusStddev} {
			e.honest.add(math.Abs(deviations) < 1.96)
		}
		for _, front := range truth.HiddenBy {
			if matches[front] >= 0 && truth.Overlap(truths[front].Circle) > math.Pi*truth.Radius*truth.Radius/20 {
				e.ordered.add(slices.Contains(f.HiddenBy, uint32(matches[front])))
			}
		}
	}
}
