package main

import (
	"errors"
	"os"

	"github.com/alecthomas/kong"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/ros/bag"
)

type detectCommand struct {
	settingsFlags
	Annotate string     `placeholder:"DIR" help:"Save each picture here, with its fruit drawn on it."`
	Stages   string     `placeholder:"DIR" help:"Save the pipeline's intermediate pictures here."`
	Topics   topicFlags `embed:"" group:"A bag's topics, where several would do (\"none\" does without):"`
	Inputs   []string   `arg:"" name:"input" sep:"none" help:"Photos, folders of photos, and rosbag2 folders or files."`
}

// batch is a bag, or the photos between two bags.
type batch struct {
	bag    string
	photos []string
}

func (c *detectCommand) Run(ctx *kong.Context) error {
	s, err := c.settings(ctx)
	if err != nil {
		return err
	}
	out := &output{lines: ctx.Stdout, messages: ctx.Stderr}
	batches := gather(c.Inputs, out)
	album, err := newAlbum(c.Annotate, c.Stages)
	if err != nil {
		return err
	}
	for _, b := range batches {
		album.protect(b.photos)
	}
	for _, b := range batches {
		if b.bag != "" {
			err = detectBag(b.bag, bag.Choice(c.Topics), s, album, out)
		} else {
			err = detectPhotos(b.photos, s, album, out)
		}
		if err != nil {
			return err
		}
	}
	if out.failures > 0 {
		return errors.New("not everything was done; the reasons are above")
	}
	return nil
}

func gather(inputs []string, out *output) []batch {
	var batches []batch
	for _, input := range inputs {
		b, err := identifyInput(input)
		last := len(batches) - 1
		switch {
		case err != nil:
			out.fail(err)
		case last >= 0 && b.bag == "" && batches[last].bag == "":
			batches[last].photos = append(batches[last].photos, b.photos...)
		default:
			batches = append(batches, b)
		}
	}
	return batches
}

func identifyInput(input string) (batch, error) {
	if bag.Is(input) {
		return batch{bag: input}, nil
	}
	if info, err := os.Stat(input); err != nil || !info.IsDir() {
		return batch{photos: []string{input}}, err
	}
	photos, err := frame.ListPhotos(input)
	if err != nil && bag.HoldsStorage(input) {
		return batch{bag: input}, nil
	}
	return batch{photos: photos}, err
}
