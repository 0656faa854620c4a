package main

import (
	"fmt"
	"os"

	"github.com/alecthomas/kong"
	"github.com/schollz/progressbar/v3"

	"orchard/apple_detector/detect/young/train"
	"orchard/apple_detector/vision/svm/learn"
)

type trainCommand struct {
	settingsFlags
	labelledArgs
	Output  string  `short:"o" required:"" placeholder:"FILE.svm" help:"Where to save the model, which the parameter young.model loads."`
	Seed    uint64  `default:"1" help:"The seed. The same photos, flags and seed give the same model."`
	Folds   int     `default:"5" help:"The folds of the grid search's cross-validation."`
	Penalty float64 `and:"fixed" placeholder:"C" help:"The HOG SVM's c, instead of a grid search."`
	Gamma   float64 `and:"fixed" placeholder:"G" help:"The HOG SVM's g, instead of a grid search."`
	Vectors int     `default:"48" help:"The most vectors that each SVM keeps. Detection's time grows with them."`
	Rounds  int     `default:"2" help:"The rounds of hard-negative mining."`
	Scenes  int     `default:"240" help:"Rendered scenes to learn from too, for fruitlets, plain backgrounds and clutter."`
	Fruit   int     `default:"10000" help:"About how many labelled fruit each round looks at. Time and memory grow with it."`
}

func (c *trainCommand) Run(ctx *kong.Context) error {
	s, err := c.settings(ctx)
	if err != nil {
		return err
	}
	photos, err := c.photos(ctx)
	if err != nil {
		return err
	}
	if err := checkOutput(c.Output, ".svm"); err != nil {
		return err
	}
	var bar *progressbar.ProgressBar
	model, report, err := train.Train(photos, train.Options{
		Settings: s.Detect, Seed: c.Seed, Folds: c.Folds, Fixed: learn.Hyper{C: c.Penalty, Gamma: c.Gamma},
		Vectors: c.Vectors, Rounds: c.Rounds, Fruit: c.Fruit, Scenes: c.Scenes,
		Progress: func(task string, done, total int) {
			if done == 1 {
				bar = newProgress(total, task)
			}
			_ = bar.Set(done)
			if done == total {
				_, _ = fmt.Fprintln(ctx.Stderr, task+": done")
			}
		},
	})
	if err != nil {
		return err
	}
	if err := os.WriteFile(c.Output, model.Encode(), 0o666); err != nil {
		return err
	}
	_, err = fmt.Fprintf(ctx.Stdout, "colour SVM: %v\nHOG SVM: %v\nF1 before the refit, on %d held-out photos: %.3f\nuse it with -p young.model:=%s\n",
		report.Colour, report.Shape, report.HeldOut, report.F1, c.Output)
	return err
}
