package main

import (
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"orchard/apple_detector/frame"
)

type detectCommand struct {
	settingsFlags
	Annotate string   `placeholder:"DIR" help:"Save each picture here, with its fruit drawn on it."`
	Stages   string   `placeholder:"DIR" help:"Save the pipeline's intermediate pictures here."`
	Inputs   []string `arg:"" name:"input" sep:"none" help:"Photos, folders of photos, and rosbag2 folders or files."`
}

func (c *detectCommand) Run(ctx *kong.Context) error {
	s, err := c.settings(ctx)
	if err != nil {
		return err
	}
	out := &output{lines: ctx.Stdout, messages: ctx.Stderr}
	var paths []string
	for _, input := range c.Inputs {
		listed, err := expand(input)
		if err != nil {
			out.fail(err)
		}
		paths = append(paths, listed...)
	}
	album, err := newAlbum(c.Annotate, c.Stages, paths)
	if err != nil {
		return err
	}
	if err := detectPhotos(paths, s, album, out); err != nil {
		return err
	}
	if out.failures > 0 {
		return fmt.Errorf("not everything was done: see the %d error(s) above", out.failures)
	}
	return nil
}

// expand returns the photos in a folder, and any other input as it is.
func expand(input string) ([]string, error) {
	if info, err := os.Stat(input); err == nil && info.IsDir() {
		return frame.ListPhotos(input)
	}
	return []string{input}, nil
}
