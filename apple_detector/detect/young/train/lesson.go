package train

import (
	"fmt"
	"slices"

	"orchard/apple_detector/detect/young"
	"orchard/apple_detector/labels"
	"orchard/apple_detector/vision/hog"
	"orchard/apple_detector/vision/hough"
	"orchard/apple_detector/vision/svm"
	"orchard/apple_detector/vision/svm/learn"
)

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

func (t *trainer) shapeLesson(colour *svm.Machine) lesson {
	screen, colourOf := colour.Evaluator(), t.colourLesson().describe
	return lesson{
		name: "HOG", fixed: t.Fixed,
		describe: func(peak hough.Peak) []float32 {
			values := new([hog.Length]float32)
			young.DescribeShape(&t.proposer.Pyramid, peak.Circle, values)
			return values[:]
		},
		// One in twenty of those that colour would stop is let through, so that the SVM also works alone.
		shown: func(peak hough.Peak) bool {
			s := t.Settings.Young
			return !s.ColourCheck || t.random.IntN(20) == 0 || screen.Decide(colourOf(peak)) > -s.ColourMargin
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

// gather returns the candidates on fruit in fresh views of the photos and scenes,
// and a random choice of the others: given a machine, of those inside its margin.
func (t *trainer) gather(task string, photos []labels.Photo, l lesson, machine *svm.Evaluator) ([]learn.Sample, error) {
	n := t.photosPerRound(photos)
	const othersPerFruit = 4
	quota := max(20, othersPerFruit*count(photos)/len(photos))
	var round []source
	for i := range n { // A photo's views stay together, and so in one fold.
		round = append(round, photos[int((float64(i)+t.random.Float64())*float64(len(photos))/float64(n))%len(photos)])
	}
	var samples []learn.Sample
	err := t.look(task, append(round, t.scenes...), true, func(v View) {
		peaks, negatives := slices.Clone(v.Peaks), 0
		t.random.Shuffle(len(peaks), func(i, j int) { peaks[i], peaks[j] = peaks[j], peaks[i] })
		for _, peak := range peaks {
			switch kind := v.KindOf(peak); {
			case kind == OnFruit:
				samples = append(samples, learn.Sample{Values: l.describe(peak), Positive: true})
			case kind == OffFruit && negatives < quota && l.shown(peak):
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
