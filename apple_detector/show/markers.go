package show

import (
	"fmt"
	"time"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/ros/msgs"
	"orchard/apple_detector/track"
)

// The layers, which RViz can turn off one by one.
const (
	spheres = iota
	labels
	approaches
	remembered
	layers
)

var layerNames = [layers]string{"fruit", "labels", "approaches", "remembered"}

// lifetime lets the markers go when the camera or the node stops.
const lifetime = 3 * time.Second

var (
	green  = fruit.Colour{R: 0.1, G: 0.8, B: 0.2, A: 0.8}
	orange = fruit.Colour{R: 1, G: 0.6, B: 0.1, A: 0.8}
	blue   = fruit.Colour{R: 0.2, G: 0.4, B: 1, A: 0.8}
	grey   = fruit.Colour{R: 0.6, G: 0.6, B: 0.6, A: 0.4}
	white  = fruit.Colour{R: 1, G: 1, B: 1, A: 1}
)

// Markers draws frames for RViz. Each layer's markers are numbered from 0 in
// every frame, so that RViz never holds more than one frame's.
type Markers struct {
	drawn [layers]int32
}

// Draw returns the markers of a frame's fruit, and of the fruit of the scene that it does not show.
func (m *Markers) Draw(found msgs.FruitArray, scene []track.Object) msgs.MarkerArray {
	var array msgs.MarkerArray
	var counts [layers]int32
	add := func(layer int, marker msgs.Marker) {
		marker.Header, marker.Lifetime = inSpace(found), msgs.DurationOf(lifetime)
		marker.NS, marker.ID = layerNames[layer], counts[layer]
		array.Markers = append(array.Markers, marker)
		counts[layer]++
	}

	shown := map[uint64]bool{}
	for _, f := range found.Fruits {
		if f.Position == nil {
			continue
		}
		shown[f.ID] = true
		add(spheres, sphere(f.Sphere(), colour(f)))
		above := f.Position.Add(geom.Vec{Z: f.Diameter})
		add(labels, msgs.Marker{Type: msgs.MarkerText, Pose: at(above), Scale: cube(0.02), Color: white, Text: label(f)})
		if f.Grasp != nil {
			surface := f.Grasp.Position.Sub(f.Approach.Scale(f.Diameter / 2))
			add(approaches, msgs.Marker{
				Type: msgs.MarkerArrow, Pose: geom.Identity(), Points: []geom.Vec{f.PreGrasp.Position, surface},
				Scale: geom.Vec{X: 0.005, Y: 0.012}, Color: colour(f), // The widths of shaft and head.
			})
		}
	}
	for _, object := range scene {
		if !shown[object.ID] && object.Frame == found.PositionFrame {
			add(remembered, sphere(object.Sphere, grey))
		}
	}

	before := m.drawn
	m.drawn = counts
	for layer := range layers {
		for counts[layer] < before[layer] {
			add(layer, msgs.Marker{Action: msgs.MarkerDelete, Pose: geom.Identity()})
		}
	}
	return array
}

func sphere(s geom.Sphere, colour fruit.Colour) msgs.Marker {
	return msgs.Marker{Type: msgs.MarkerSphere, Pose: at(s.Centre), Scale: cube(2 * s.Radius), Color: colour}
}

func colour(f fruit.Fruit) fruit.Colour {
	switch {
	case f.State == fruit.Reserved, f.State == fruit.Held:
		return blue
	case pickable(&f):
		return green
	}
	return orange
}

// label has no spaces, which RViz draws far too wide.
func label(f fruit.Fruit) string {
	status := string(f.HeldBack)
	switch {
	case pickable(&f):
		status = fmt.Sprintf("pick:%d", f.PickOrder)
	case f.PickOrder > 0:
		status = "approach:" + string(f.ApproachStatus)
	case f.HeldBack == fruit.ForState:
		status = string(f.State)
	}
	return fmt.Sprintf("#%d\n%.0fmm\n%s", f.ID, 1000*f.Diameter, status)
}
