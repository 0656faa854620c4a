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
	dots     []dot // of the region in work
}

// dot is one of a region's pixels, as large as it is on the first level.
type dot struct {
	geom.Circle
	stage int
	bgr   [3]byte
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

func (s *sketch) addMask(stage int, r *region, m mask.Mask) {
	if s == nil {
		return
	}
	for _, i := range m.AppendSet(nil) {
		s.add(stage, r, float64(i%m.Width), float64(i/m.Width), [3]byte{255, 255, 255})
	}
}

func (s *sketch) addArcs(r *region, found []arcs.Arc) {
	if s == nil {
		return
	}
	palette := [...][3]byte{{80, 80, 255}, {80, 255, 80}, {255, 160, 60}, {0, 255, 255}, {255, 80, 255}, {255, 255, 0}}
	for i, arc := range found {
		for _, p := range arc.Points {
			s.add(stageArcs, r, p.X, p.Y, palette[i%len(palette)])
		}
	}
}

func (s *sketch) add(stage int, r *region, x, y float64, bgr [3]byte) {
	s.dots = append(s.dots, dot{s.level.FromInput(r.toInput(geom.Circle{X: x, Y: y, Radius: 0.5})), stage, bgr})
}

// restart forgets the last search, so that a region shows only the finest level tried.
func (s *sketch) restart() {
	if s != nil {
		s.dots = s.dots[:0]
	}
}

// keep paints the last search.
func (s *sketch) keep() {
	if s == nil {
		return
	}
	for _, d := range s.dots {
		picture := s.pictures[d.stage]
		for y := max(0, int(d.Y-d.Radius+1)); y < min(picture.Height, int(d.Y+d.Radius+1)); y++ {
			for x := max(0, int(d.X-d.Radius+1)); x < min(picture.Width, int(d.X+d.Radius+1)); x++ {
				copy(picture.Row(y)[3*x:], d.bgr[:])
			}
		}
	}
}

func (s *sketch) show() {
	if s == nil {
		return
	}
	for i, picture := range s.pictures {
		s.watch.Colour(stageNames[i], picture)
	}
}
