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
	"orchard/apple_detector/vision/hog"
	"orchard/apple_detector/vision/hough"
	"orchard/apple_detector/vision/svm"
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
	}{{"folds", o.Folds, 2, 20}, {"vectors", o.Vectors, 2, young.MaxVectors}, {"rounds", o.Rounds, 0, 10}, {"fruit", o.Fruit, 100, 100_000}} {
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

// lesson is what differs between the two SVMs.
type lesson struct {
	name     string
	fixed    learn.Hyper
	describe func(hough.Peak) []float32
	shown    func(hough.Peak) bool // Whether a candidate that is no fruit is worth learning from.
}

func (t *trainer) colourLesson() lesson {
	return lesson{
		name: "colour",
		describe: func(peak hough.Peak) []float32 {
			values := new([young.ColourLength]float32)
			young.DescribeColour(&t.proposer.Pyramid, peak, values)
			return values[:]
		},
		shown: func(hough.Peak) bool { return true },
	}
}

var Leak = 20

func (t *trainer) shapeLesson(colour *svm.Machine) lesson {
	screen, colourOf := colour.Evaluator(), t.colourLesson().describe
	return lesson{
		name: "HOG", fixed: t.Fixed,
		describe: func(peak hough.Peak) []float32 {
			values := new([hog.Length]float32)
			young.DescribeShape(&t.proposer.Pyramid, peak.Circle, values)
			return values[:]
		},
		// A few of those that colour would stop are let through, so that the SVM also works alone.
		shown: func(peak hough.Peak) bool {
			s := t.Settings.Young
			return !s.ColourCheck || t.random.IntN(Leak) == 0 || screen.Decide(colourOf(peak)) > -s.ColourMargin
		},
	}
}

// The samples that libsvm is given. Its time and memory grow as their square.
const (
	searchSamples = 1500
	exactSamples  = 3000
)

// learn chooses c and g and solves on a part of the samples, then refines a
// small machine on them all, adding its own mistakes round by round.
func (t *trainer) learn(photos []labels.Photo, l lesson) (*svm.Machine, MachineReport, error) {
	report := MachineReport{Hyper: l.fixed}
	progress := func(task string) func(done, total int) {
		return func(done, total int) { t.Progress(l.name+": "+task, done, total) }
	}
	samples, err := t.gather(l.name+": gathering", photos, l, nil)
	if err != nil {
		return nil, report, err
	}
	if positives := countPositive(samples); min(positives, len(samples)-positives) < fewestFruit {
		return nil, report, fmt.Errorf("only %d proposed circles lie on labelled fruit, and %d off it; "+
			"are the fruit green, and their radii between min_radius and max_radius?", positives, len(samples)-positives)
	}
	if l.fixed == (learn.Hyper{}) {
		if report.Hyper, report.Accuracy, err = learn.Search(learn.Thin(samples, searchSamples), t.Folds, progress("grid search")); err != nil {
			return nil, report, err
		}
	}
	machine, err := learn.Train(learn.Thin(samples, exactSamples), report.Hyper)
	if err != nil {
		return nil, report, err
	}
	machine = learn.Merge(machine, t.Vectors)
	learn.Refine(machine, samples, report.C, t.random, progress("refining"))
	for round := 1; round <= t.Rounds; round++ {
		mined, err := t.gather(fmt.Sprintf("%s: mining %d of %d", l.name, round, t.Rounds), photos, l, machine.Evaluator())
		if err != nil {
			return nil, report, err
		}
		samples = append(samples, mined...)
		learn.Refine(machine, samples, report.C, t.random, progress("refining"))
	}
	report.Positives = countPositive(samples)
	report.Negatives = len(samples) - report.Positives
	return machine, report, nil
}

var NegPer = 2

// gather returns the candidates on fruit in fresh views of the photos, and a
// random choice of the others: given a machine, of those inside its margin.
func (t *trainer) gather(task string, photos []labels.Photo, l lesson, machine *svm.Evaluator) ([]learn.Sample, error) {
	n := t.photosPerRound(photos)
	quota := max(1, NegPer*count(photos)/len(photos))
	var round []labels.Photo
	for i := range n { // A photo's views stay together, and so in one fold.
		round = append(round, photos[int((float64(i)+t.random.Float64())*float64(len(photos))/float64(n))%len(photos)])
	}
	var samples []learn.Sample
	err := t.look(task, round, true, func(v view) {
		peaks, negatives := slices.Clone(v.peaks), 0
		t.random.Shuffle(len(peaks), func(i, j int) { peaks[i], peaks[j] = peaks[j], peaks[i] })
		for _, peak := range peaks {
			switch kind := v.kindOf(peak); {
			case kind == onFruit:
				samples = append(samples, learn.Sample{Values: l.describe(peak), Positive: true})
			case kind == offFruit && negatives < quota && l.shown(peak):
				if values := l.describe(peak); machine == nil || machine.Decide(values) > -1 {
					samples = append(samples, learn.Sample{Values: values})
					negatives++
				}
			}
		}
	})
	return samples, err
}

func countPositive(samples []learn.Sample) (n int) {
	for _, s := range samples {
		if s.Positive {
			n++
		}
	}
	return n
}
