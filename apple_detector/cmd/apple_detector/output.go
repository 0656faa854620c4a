package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/schollz/progressbar/v3"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
)

// line is what is printed of one frame.
type line struct {
	Source string `json:"source"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	*recorded
	Fruits []fruit.Fruit `json:"fruits"`
}

// outcome is a frame's line of JSON, its error, or both.
type outcome struct {
	json []byte
	err  error
}

// conclude completes and encodes a frame's line, and saves its pictures.
func conclude(l line, picture frame.Image, pages *pages) outcome {
	l.Width, l.Height, l.Fruits = picture.Width, picture.Height, neverNull(l.Fruits)
	for i := range l.Fruits {
		f := &l.Fruits[i]
		f.HiddenBy, f.Contour, f.Touching = neverNull(f.HiddenBy), neverNull(f.Contour), neverNull(f.Touching)
	}
	text, err := json.Marshal(l)
	if err != nil {
		return outcome{err: fmt.Errorf("%s: %w", l.Source, err)}
	}
	return outcome{append(text, '\n'), pages.finish(picture, l.Fruits)}
}

func neverNull[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// output prints results, and counts the failures that work goes on after.
type output struct {
	lines, messages io.Writer
	failures        int
	progress        *progressbar.ProgressBar
}

// showProgress counts outcomes until stop is called; a total of -1 is unknown.
// Lines that go to the terminal are their own sign of progress.
func (o *output) showProgress(total int, what string) (stop func()) {
	if isTerminal(os.Stdout) {
		return func() {}
	}
	o.progress = newProgress(total, what)
	return func() {
		_ = o.progress.Close()
		o.progress = nil
	}
}

// print returns an error only if results can no longer be written.
func (o *output) print(result outcome) error {
	if _, err := o.lines.Write(result.json); err != nil {
		return err
	}
	if result.err != nil {
		o.fail(result.err)
	}
	if o.progress != nil {
		_ = o.progress.Add(1)
	}
	return nil
}

func (o *output) fail(err error) {
	o.failures++
	o.say("error: " + err.Error())
}

func (o *output) say(message string) {
	if o.progress != nil {
		_ = o.progress.Clear()
	}
	_, _ = fmt.Fprintln(o.messages, "apple_detector:", message)
}
