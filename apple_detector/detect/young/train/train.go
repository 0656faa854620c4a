// Package train makes the young pipeline's model from labelled photos. The
// samples are the pipeline's own candidates, so the SVMs learn from what they will be shown.
package train

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"orchard/apple_detector/detect/young"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/labels"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/vision/svm/learn"
)

// Options control training. The same photos and options give the same model.
type Options struct {
	Settings settings.Detect // Those of the detector that will use the model.
	Seed     uint64
	Folds    int         // Of the grid search's cross-validation.
	Fixed    learn.Hyper // If not zero, the HOG SVM's c and g, instead of a search.
	Vectors  int         // The most that each SVM keeps.
	Rounds   int         // Of hard-negative mining.
	Fruit    int         // About how many labelled fruit each round looks at, which bounds time and memory.
	Scenes   int         // Rendered scenes that join the photos in each round.
	Progress func(task string, done, total int)
}

// Report says how training went.
type Report struct {
	Shape, Colour MachineReport
	HeldOut       int     // The photos that were kept back to set the score's scale.
	F1            float64 // On those, at min_score 0.5.
}

// MachineReport says how one SVM's training went.
type MachineReport struct {
	learn.Hyper
	Accuracy             float64 // Under cross-validation; 0 if c and g were given.
	Positives, Negatives int
}

func (r MachineReport) String() string {
	text := fmt.Sprintf("c %.4g, g %.4g, %d samples of fruit and %d of other things", r.C, r.Gamma, r.Positives, r.Negatives)
	if r.Accuracy > 0 {
		text += fmt.Sprintf(", %.1f%% right in cross-validation", 100*r.Accuracy)
	}
	return text
}

func (o Options) check() error {
	for _, limit := range []struct {
		name             string
		value, low, high int
	}{
		{"folds", o.Folds, 2, 20}, {"vectors", o.Vectors, 2, young.MaxVectors}, {"rounds", o.Rounds, 0, 10}, {"fruit", o.Fruit, 100, 100_000},
		{"scenes", o.Scenes, 0, 2000},
	} {
		if limit.value < limit.low || limit.value > limit.high {
			return fmt.Errorf("%s must be from %d to %d, not %d", limit.name, limit.low, limit.high, limit.value)
		}
	}
	if h := o.Fixed; h != (learn.Hyper{}) && !(h.C >= 1e-6 && h.C <= 1e6 && h.Gamma >= 1e-6 && h.Gamma <= 1e6) {
		return fmt.Errorf("c and g must be from 1e-6 to 1e6, not %g and %g", h.C, h.Gamma)
	}
	return nil
}

// The least that training accepts.
const (
	fewestPhotos = 6
	fewestFruit  = 30
)

type trainer struct {
	Options
	random   *rand.Rand
	decoder  frame.Decoder
	proposer *young.Proposer
	scenes   []source
}

// Train returns a model for the photos.
func Train(photos []labels.Photo, o Options) (*young.Model, Report, error) {
	if err := o.check(); err != nil {
		return nil, Report{}, err
	}
	if fruit := count(photos); len(photos) < fewestPhotos || fruit < fewestFruit {
		return nil, Report{}, fmt.Errorf("training needs at least %d photos and %d labelled fruit, and there are %d and %d",
			fewestPhotos, fewestFruit, len(photos), fruit)
	}
	t := &trainer{Options: o, random: rand.New(rand.NewPCG(o.Seed, 0)), proposer: young.NewProposer(o.Settings)}
	photos, heldOut := split(photos)
	if err := t.checkProposals(photos); err != nil {
		return nil, Report{}, err
	}
	t.renderScenes()
	colour, colourReport, err := t.learn(photos, t.colourLesson())
	if err != nil {
		return nil, Report{}, err
	}
	shape, shapeReport, err := t.learn(photos, t.shapeLesson(colour))
	if err != nil {
		return nil, Report{}, err
	}
	model, report := &young.Model{Shape: *shape, Colour: *colour}, Report{Shape: shapeReport, Colour: colourReport}
	heldOut = learn.Thin(heldOut, t.photosPerRound(heldOut))
	report.HeldOut = len(heldOut)
	report.F1, err = t.calibrate(model, heldOut)
	return model, report, err
}

// split holds out a sixth of the photos. It takes runs of them, as neighbours often show the same fruit.
func split(photos []labels.Photo) (kept, heldOut []labels.Photo) {
	run := max(len(photos)/48, 1)
	for i, photo := range photos {
		if i/run%6 == 3 {
			heldOut = append(heldOut, photo)
		} else {
			kept = append(kept, photo)
		}
	}
	return kept, heldOut
}

func count(photos []labels.Photo) (fruit int) {
	for _, photo := range photos {
		fruit += photo.Count()
	}
	return fruit
}

func (t *trainer) photosPerRound(photos []labels.Photo) int {
	const mostRepeats = 10
	return max(1, min(len(photos)*t.Fruit/max(count(photos), 1), mostRepeats*len(photos)))
}

// checkProposals refuses photos from which nothing could be learnt, as the rendered scenes would hide that.
func (t *trainer) checkProposals(photos []labels.Photo) error {
	const photosTried = 30
	photos = learn.Thin(slices.DeleteFunc(slices.Clone(photos), func(p labels.Photo) bool { return p.Count() == 0 }), photosTried)
	onFruit := 0
	err := t.look("checking", sourcesOf(photos), false, func(v View) {
		for _, peak := range v.Peaks {
			if v.KindOf(peak) == OnFruit {
				onFruit++
			}
		}
	})
	if err == nil && onFruit <= count(photos)/10 {
		return fmt.Errorf("only %d circles were proposed on %d labelled fruit; are the fruit green, and their radii between min_radius and max_radius?",
			onFruit, count(photos))
	}
	return err
}

func sourcesOf(photos []labels.Photo) (sources []source) {
	for _, photo := range photos {
		sources = append(sources, photo)
	}
	return sources
}
