package evaluate

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"image"
	"image/jpeg"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/labels"
	"orchard/apple_detector/vision/pyramid"
)

//go:embed page.html
var pageText string

var page = template.Must(template.New("page").Funcs(template.FuncMap{
	"percent": func(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) },
	"minus":   func(a, b float64) float64 { return a - b },
	"base":    filepath.Base,
}).Parse(pageText))

// worstShown is the number of misses, and of false alarms, on the page.
const worstShown = 24

// mistake is a square of a photo, with the labels and circles that it shows.
type mistake struct {
	Source, Caption string
	Square          labels.Box
	Picture         template.URL
	Targets         []Target
	Detections      []Detection
}

// WritePage writes a report that needs no other file. It reads the photos of
// the worst mistakes again. Changed lists the parameters that are not at their defaults.
func (e *Evaluation) WritePage(w io.Writer, title string, changed []string) error {
	misses, alarms := e.worstMisses(), e.worstAlarms()
	for _, list := range [][]mistake{misses, alarms} {
		for i := range list {
			if err := list[i].illustrate(&e.Reported); err != nil {
				return err
			}
		}
	}
	return page.Execute(w, map[string]any{
		"Title": title, "Changed": changed, "Figures": e.Figures(), "Curve": polyline(e.Wide.Curve()),
		"Ticks": []float64{0, 0.2, 0.4, 0.6, 0.8, 1}, "Misses": misses, "Alarms": alarms,
	})
}

// worstMisses returns the missed fruit with the lowest scores, the largest first.
func (e *Evaluation) worstMisses() (worst []mistake) {
	var missed []Target
	for i, target := range e.Reported.Targets {
		if !target.Found {
			missed = append(missed, e.Wide.Targets[i])
		}
	}
	slices.SortStableFunc(missed, func(a, b Target) int { return cmp.Or(cmp.Compare(a.Score, b.Score), cmp.Compare(b.Area(), a.Area())) })
	for _, target := range missed[:min(len(missed), worstShown)] {
		caption := "not found"
		if target.Found {
			caption = fmt.Sprintf("score %.2f", target.Score)
		}
		half := max(target.Size()) / 2
		centre := geom.Circle{X: (target.Left + target.Right) / 2, Y: (target.Top + target.Bottom) / 2, Radius: half}
		worst = append(worst, mistake{Source: target.Source, Caption: caption, Square: surroundings(centre)})
	}
	return worst
}

// worstAlarms returns the false alarms with the highest scores.
func (e *Evaluation) worstAlarms() (worst []mistake) {
	alarms := slices.DeleteFunc(slices.Clone(e.Reported.Detections), func(d Detection) bool { return d.Hit })
	slices.SortStableFunc(alarms, func(a, b Detection) int { return cmp.Compare(b.Score, a.Score) })
	for _, d := range alarms[:min(len(alarms), worstShown)] {
		worst = append(worst, mistake{Source: d.Source, Caption: fmt.Sprintf("score %.2f", d.Score), Square: surroundings(d.Circle)})
	}
	return worst
}

func surroundings(c geom.Circle) labels.Box {
	half := 2 * c.Radius
	return labels.Box{Left: c.X - half, Top: c.Y - half, Right: c.X + half, Bottom: c.Y + half}
}

// illustrate fills in the picture and what lies on it.
func (m *mistake) illustrate(t *Tally) error {
	photo, err := frame.ReadPhoto(m.Source)
	if err != nil {
		return err
	}
	for _, target := range t.Targets {
		if target.Source == m.Source && target.Overlap(m.Square) > 0 {
			m.Targets = append(m.Targets, target)
		}
	}
	for _, d := range t.Detections {
		if d.Source == m.Source && labels.Around(d.Circle, photo.Width, photo.Height).Overlap(m.Square) > 0 {
			m.Detections = append(m.Detections, d)
		}
	}
	m.Picture, err = thumbnail(photo, m.Square)
	return err
}

// thumbnail returns a square of a photo as a data URL, black where it passes the edge.
func thumbnail(photo frame.Image, square labels.Box) (template.URL, error) {
	var levels pyramid.Pyramid
	if err := levels.Build(photo, 0); err != nil {
		return "", err
	}
	const side = 160
	picture, step := image.NewRGBA(image.Rect(0, 0, side, side)), (square.Right-square.Left)/side
	level := levels.Showing(geom.Circle{Radius: step}, 0.75)
	for i := range side * side {
		x, y := square.Left+(float64(i%side)+0.5)*step, square.Top+(float64(i/side)+0.5)*step
		var bgr [3]float32
		if x >= 0 && y >= 0 && x < float64(photo.Width) && y < float64(photo.Height) {
			at := level.FromInput(geom.Circle{X: x - 0.5, Y: y - 0.5})
			bgr = level.Colour(at.X, at.Y)
		}
		copy(picture.Pix[4*i:], []byte{byte(bgr[2]), byte(bgr[1]), byte(bgr[0]), 255})
	}
	var file bytes.Buffer
	err := jpeg.Encode(&file, picture, &jpeg.Options{Quality: 85})
	return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(file.Bytes())), err // It is base64 alone.
}

// polyline returns SVG points of recall and precision, less those too close to see.
func polyline(curve []Point) string {
	points := make([]string, len(curve))
	for i, p := range curve {
		points[i] = fmt.Sprintf("%.3f,%.3f", p.Recall, p.Precision)
	}
	return strings.Join(slices.Compact(points), " ")
}
