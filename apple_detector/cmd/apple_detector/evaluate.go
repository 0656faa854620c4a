package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"

	"github.com/alecthomas/kong"

	"orchard/apple_detector/engine"
	"orchard/apple_detector/evaluate"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/labels"
	"orchard/apple_detector/settings"
)

type evaluateCommand struct {
	settingsFlags
	labelledArgs
	Report string `placeholder:"FILE.html" help:"Save a page with the precision-recall curve and the worst mistakes."`
	JSON   bool   `help:"Print the figures as JSON."`
}

// lowestScore is where the precision-recall curve ends.
const lowestScore = 0.05

func (c *evaluateCommand) Run(ctx *kong.Context) error {
	s, err := c.settings(ctx)
	if err != nil {
		return err
	}
	photos, err := c.photos(ctx)
	if err != nil {
		return err
	}
	if c.Report != "" {
		if err := checkOutput(c.Report, ".html"); err != nil {
			return err
		}
	}
	out := &output{lines: ctx.Stdout, messages: ctx.Stderr}
	evaluation, err := evaluatePhotos(photos, s, out)
	if err != nil {
		return err
	}
	if evaluation.Reported.Photos == 0 {
		return fmt.Errorf("no photo of %s could be evaluated", c.Labelled)
	}
	if err := c.print(ctx.Stdout, evaluation.Figures()); err != nil {
		return err
	}
	if c.Report != "" {
		var page bytes.Buffer
		if err := evaluation.WritePage(&page, c.Labelled, changedSettings(s)); err != nil {
			return err
		}
		if err := os.WriteFile(c.Report, page.Bytes(), 0o666); err != nil {
			return err
		}
	}
	if out.failures > 0 {
		return fmt.Errorf("the figures leave out %d photo(s): see the errors above", out.failures)
	}
	return nil
}

func evaluatePhotos(photos []labels.Photo, s settings.Settings, out *output) (*evaluate.Evaluation, error) {
	reported, err := engine.New(s)
	if err != nil {
		return nil, err
	}
	defer reported.Close()
	evaluation := &evaluate.Evaluation{MinScore: s.MinScore}
	s.MinScore = min(s.MinScore, lowestScore)
	wide, err := engine.New(s)
	if err != nil {
		return nil, err
	}
	defer wide.Close()

	var decoder frame.Decoder
	add := func(photo labels.Photo) error {
		picture, boxes, err := photo.Read(&decoder)
		if err != nil {
			return err
		}
		var results [2]engine.Result
		for i, e := range []*engine.Engine{reported, wide} {
			if results[i], err = e.Process(engine.Frame{Image: picture}); err != nil {
				return fmt.Errorf("%s: %w", photo.Path, err)
			}
		}
		evaluation.Reported.Add(photo.Path, picture.Width, picture.Height, results[0].Fruits, boxes)
		evaluation.Wide.Add(photo.Path, picture.Width, picture.Height, results[1].Fruits, boxes)
		return nil
	}
	out.progress = newProgress(len(photos), "evaluating")
	defer out.progress.Close()
	for _, photo := range photos {
		if err := add(photo); err != nil {
			out.fail(err)
		}
		_ = out.progress.Add(1)
	}
	return evaluation, nil
}

func (c *evaluateCommand) print(w io.Writer, f evaluate.Figures) error {
	if c.JSON {
		return json.NewEncoder(w).Encode(f)
	}
	_, err := fmt.Fprintf(w, `%d photos, %d fruit: %d hits, %d misses and %d false alarms at min_score %g
precision            %.3f
recall               %.3f
F1                   %.3f (best %.3f, at min_score %.2f)
average precision    %.3f
correct rate         %.1f%%
false negative rate  %.1f%%
false positive rate  %.1f%%
`, f.Photos, f.Fruit, f.Hits, f.Misses, f.FalseAlarms, f.Score, f.Precision, f.Recall, f.F1, f.Best.F1, f.Best.Score,
		f.AveragePrecision, 100*f.CorrectRate, 100*f.FalseNegativeRate, 100*f.FalsePositiveRate)
	return err
}

// changedSettings lists the values that are not the defaults, as -p takes them.
func changedSettings(s settings.Settings) (changed []string) {
	for _, d := range settings.Declarations() {
		if value := s.Get(d); !reflect.DeepEqual(value, d.Default) {
			changed = append(changed, fmt.Sprintf("%s:=%v", d.Name, value))
		}
	}
	return changed
}
