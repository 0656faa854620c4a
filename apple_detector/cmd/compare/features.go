package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/alecthomas/kong"

	"orchard/apple_detector/detect/young"
	"orchard/apple_detector/detect/young/train"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/labels"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/vision/hog"
	"orchard/apple_detector/vision/svm/learn"
)

type featuresCommand struct {
	Train string `arg:"" help:"Labelled photos of young fruit to train on."`
	Test  string `arg:"" help:"Others to test on."`
}

type labelledPatch struct {
	hog.Patch
	isFruit bool
}

func (c *featuresCommand) Run(ctx *kong.Context) error {
	const patchesUsed, patchesSearched, folds = 3000, 1500, 5
	var sets [2][]labelledPatch
	for i, path := range []string{c.Train, c.Test} {
		patches, err := houghPatches(path, patchesUsed)
		if err != nil {
			return err
		}
		sets[i] = patches
	}
	_, _ = fmt.Fprintf(ctx.Stdout, "%d patches to train on, %d to test on.\n\n"+
		"| Feature | Values | c | g | Right | Fruit rejected | Others accepted |\n|---|---|---|---|---|---|---|\n", len(sets[0]), len(sets[1]))
	for _, feature := range []struct {
		name       string
		describe   func(*hog.Patch) []float32
		mixedUnits bool
	}{{"HOG", hogOf, false}, {"LBP", lbp, false}, {"GLCM", glcm, true}} {
		var samples [2][]learn.Sample
		for i, patches := range sets {
			for _, p := range patches {
				samples[i] = append(samples[i], learn.Sample{Values: feature.describe(&p.Patch), Positive: p.isFruit})
			}
		}
		if feature.mixedUnits {
			standardise(samples[0], samples[1])
		}
		hyper, _, err := learn.Search(learn.Thin(samples[0], patchesSearched), folds, func(int, int) {})
		if err != nil {
			return err
		}
		machine, err := learn.Train(samples[0], hyper)
		if err != nil {
			return err
		}
		evaluator, all, wrong := machine.Evaluator(), map[bool]float64{}, map[bool]float64{}
		for _, s := range samples[1] {
			all[s.Positive]++
			if evaluator.Decide(s.Values) > 0 != s.Positive {
				wrong[s.Positive]++
			}
		}
		if _, err := fmt.Fprintf(ctx.Stdout, "| %s | %d | %g | %.2g | %.1f%% | %.1f%% | %.1f%% |\n", feature.name, machine.Dimension(), hyper.C, hyper.Gamma,
			100-100*(wrong[true]+wrong[false])/(all[true]+all[false]), 100*wrong[true]/all[true], 100*wrong[false]/all[false]); err != nil {
			return err
		}
	}
	return nil
}

func hogOf(patch *hog.Patch) []float32 {
	values := new([hog.Length]float32)
	hog.Describe(patch, values)
	return values[:]
}

// houghPatches returns up to n of the default pipeline's Hough circles, at random but half of them on fruit.
func houghPatches(path string, n int) ([]labelledPatch, error) {
	set, err := labels.Open(path, nil)
	if err != nil {
		return nil, err
	}
	var (
		decoder  frame.Decoder
		patches  []labelledPatch
		proposer = young.NewProposer(settings.Default().Detect)
		random   = rand.New(rand.NewPCG(1, 0))
		pairs    = max(n/2/len(set.Photos), 1)
	)
	for _, photo := range learn.Thin(set.Photos, n/2) {
		picture, boxes, err := photo.Read(&decoder)
		if err != nil {
			return nil, err
		}
		peaks, err := proposer.Propose(picture, nil)
		if err != nil {
			return nil, err
		}
		view, byKind := train.View{Labels: boxes, Width: picture.Width, Height: picture.Height}, map[train.Kind][]int{}
		for _, i := range random.Perm(len(peaks)) {
			kind := view.KindOf(peaks[i])
			byKind[kind] = append(byKind[kind], i)
		}
		for i := range min(pairs, len(byKind[train.OnFruit]), len(byKind[train.OffFruit])) {
			var pair [2]labelledPatch
			for j, kind := range []train.Kind{train.OnFruit, train.OffFruit} {
				pair[j].isFruit = kind == train.OnFruit
				young.CutPatch(&proposer.Pyramid, peaks[byKind[kind][i]].Circle, &pair[j].Patch)
			}
			// In a fixed order, thinning by two would keep one class.
			first := random.IntN(2)
			patches = append(patches, pair[first], pair[1-first])
		}
	}
	if len(patches) == 0 {
		return nil, fmt.Errorf("%s: no Hough circle lies on a labelled fruit", path)
	}
	return patches, nil
}

// standardise divides each value, in both sets, by its standard deviation in the first.
func standardise(training, test []learn.Sample) {
	both, n := slices.Concat(training, test), float64(len(training))
	for i := range training[0].Values {
		var mean, square float64
		for _, s := range training {
			mean, square = mean+float64(s.Values[i])/n, square+float64(s.Values[i]*s.Values[i])/n
		}
		for _, s := range both {
			s.Values[i] /= float32(math.Sqrt(max(square-mean*mean, 1e-12)))
		}
	}
}
