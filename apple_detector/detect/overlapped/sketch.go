package overlapped

import (
	"orchard/apple_detector/detect/stage"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/vision/arcs"
	"orchard/apple_detector/vision/mask"
	"orchard/apple_detector/vision/pyramid"
)

// The stages that work region by region.
const (
	stageEdges = iota
	stageThinned
	stageArcs
)

var stageNames = [...]string{"edges", "thinned", "arcs"}

// sketch gathers the regions' stages into whole pictures for a watcher. A nil sketch does nothing.
type sketch struct {
	watch    stage.Watcher
	level    *pyramid.Level
	pictures [len(stageNames)]frame.Image
}

func newSketch(watch stage.Watcher, level *pyramid.Level) *sketch {
	if watch == nil {
		return nil
	}
	s := &sketch{watch: watch, level: level}
	for i := range s.pictures {
		s.pictures[i] = frame.NewImage(level.Width, level.Height)
	}
	return s
}

func (s *sketch) showMask(name string, m mask.Mask) {
	if s != nil {
		mat := m.Mat()
		defer mat.Close()
		s.watch(name, mat)
	}
}

func (s *sketch) addMask(stage int, r *region, m mask.Mask) {
	if s == nil {
		return
	}
	for _, i := range m.AppendSet(nil) {
		s.dot(stage, r, float64(i%m.Width), float64(i/m.Width), [3]byte{255, 255, 255})
	}
}

func (s *sketch) addArcs(r *region, found []arcs.Arc) {
	if s == nil {
		return
	}
	palette := [...][3]byte{{80, 80, 255}, {80, 255, 80}, {255, 160, 60}, {0, 255, 255}, {255, 80, 255}, {255, 255, 0}}
	for i, arc := range found {
		for _, p := range arc.Points {
			s.dot(stageArcs, r, p.X, p.Y, palette[i%len(palette)])
		}
	}
}

// dot paints one of a region's pixels, as large as it is on the first level.
func (s *sketch) dot(stage int, r *region, x, y float64, bgr [3]byte) {
	c, picture := s.level.FromInput(r.toInput(geom.Circle{X: x, Y: y, Radius: 0.5})), s.pictures[stage]
	for y := max(0, int(c.Y-c.Radius+1)); y < min(picture.Height, int(c.Y+c.Radius+1)); y++ {
		for x := max(0, int(c.X-c.Radius+1)); x < min(picture.Width, int(c.X+c.Radius+1)); x++ {
			copy(picture.Row(y)[3*x:], bgr[:])
		}
	}
}

func (s *sketch) show() {
	if s == nil {
		return
	}
	for i, picture := range s.pictures {
		if mat, err := picture.Mat(); err == nil {
			s.watch(stageNames[i], mat)
			mat.Close()
		}
	}
}
