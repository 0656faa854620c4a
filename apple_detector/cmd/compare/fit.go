package main

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"orchard/apple_detector/detect/overlapped"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/render"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/vision/hough"
)

type fitCommand struct {
	Pairs  uint    `default:"100" help:"How many scenes to render."`
	Kind   string  `default:"red" enum:"red,ripe" help:"The fruit: red, or ripe, which adds blushed and yellow ones."`
	Leaves float64 `default:"0" help:"How leafy it is in front of the fruit; 1 is usual."`
}

// fitRow gathers one method's errors, as shares of the hidden fruit's radius.
type fitRow struct {
	centres, radii []float64
	found          int
}

// sameFruit is the greatest error of a circle that counts as found.
const sameFruit = 0.25

// closest returns the index of the circle that is most like the truth, or -1 if none is within that share of its radius.
func closest(circles []geom.Circle, truth geom.Circle, within float64) int {
	best, least := -1, within*truth.Radius
	for i, c := range circles {
		if miss := max(truth.Distance(c.X, c.Y), math.Abs(c.Radius-truth.Radius)); miss <= least {
			best, least = i, miss
		}
	}
	return best
}

func (r *fitRow) add(circles []geom.Circle, truth geom.Circle) {
	centre, radius := math.Inf(1), math.Inf(1)
	if i := closest(circles, truth, sameFruit); i >= 0 {
		centre, radius = truth.Distance(circles[i].X, circles[i].Y)/truth.Radius, math.Abs(circles[i].Radius/truth.Radius-1)
		r.found++
	}
	r.centres, r.radii = append(r.centres, centre), append(r.radii, radius)
}

func (r *fitRow) print(name string) {
	fmt.Printf("| %s | %d of %d |", name, r.found, len(r.radii))
	for _, misses := range [][]float64{r.centres, r.radii} {
		slices.Sort(misses)
		for _, percentile := range []int{50, 90} {
			if e := misses[len(misses)*percentile/100]; e <= sameFruit {
				fmt.Printf(" %.1f%% |", 100*e)
			} else {
				fmt.Print(" missed |")
			}
		}
	}
	fmt.Println()
}

func (c *fitCommand) Run() error {
	if c.Pairs == 0 {
		return errors.New("--pairs must be at least 1")
	}
	orchard := render.Orchard{Width: 400, Height: 400, MinRadius: 30, MaxRadius: 100, Kind: c.Kind, Layout: render.LayoutPair, Leaves: c.Leaves}
	detector := overlapped.New(settings.Default().Detect)
	var transform hough.Transform
	var robust, voted fitRow
	ordered, honest := 0, 0
	for seed := range uint64(c.Pairs) {
		picture := orchard.Scene(1000 + seed).Render()
		front, back := picture.Fruit[0].Circle, picture.Fruit[1].Circle
		fruits, err := detector.Detect(picture.Image, nil)
		if err != nil {
			return err
		}
		circles := circlesOf(fruits)
		robust.add(circles, back)
		if i, j := closest(circles, front, sameFruit), closest(circles, back, sameFruit); j >= 0 {
			if i >= 0 && slices.Contains(fruits[j].HiddenBy, uint32(i)) {
				ordered++
			}
			if math.Abs(fruits[j].Radius-back.Radius) <= 2*fruits[j].RadiusStddev {
				honest++
			}
		}
		voted.add(houghCircles(&transform, picture), back)
	}
	fmt.Println("| Method | Found | Centre, median | 90th percentile | Radius, median | 90th percentile |\n|---|---|---|---|---|---|")
	robust.print("Arcs and the robust fit")
	voted.print("Hough")
	fmt.Printf("\nFront and behind right: %d of %d. Radius within two stated deviations: %d of %d.\n", ordered, c.Pairs, honest, robust.found)
	return nil
}

// houghCircles returns the strongest circles in V. The transform gets help that
// the fit does not: the true fruit pixels as its mask, and radii around the true one.
func houghCircles(transform *hough.Transform, picture render.Picture) []geom.Circle {
	const strongest, spread = 4, 1.5
	value := image.NewGray(image.Rect(0, 0, picture.Image.Width, picture.Image.Height))
	for i, owner := range picture.Owner {
		if owner >= 0 {
			value.Pix[i] = slices.Max(picture.Image.Pix[3*i:][:3])
		}
	}
	radius := picture.Fruit[1].Radius
	peaks := transform.Find(value, hough.Options{MinRadius: radius / spread, MaxRadius: radius * spread, EdgeThreshold: 0.05, MinStrength: 0.02, Smoothing: 16})
	var circles []geom.Circle
	for _, peak := range peaks[:min(len(peaks), strongest)] {
		circles = append(circles, peak.Circle)
	}
	return circles
}
