package main

import (
	"encoding/json"
	"fmt"

	"github.com/alecthomas/kong"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/labels"
)

// labelledArgs gives a command a set of labelled photos.
type labelledArgs struct {
	Labelled string   `arg:"" help:"A YOLO folder, a COCO .json file, or a folder that holds one."`
	Class    []string `sep:"none" placeholder:"CLASS" help:"A class that is fruit: YOLO's number or COCO's name. Needed if the labels use several."`
}

func (a labelledArgs) photos(ctx *kong.Context) ([]labels.Photo, error) {
	set, err := labels.Open(a.Labelled, a.Class)
	for _, warning := range set.Warnings {
		_, _ = fmt.Fprintln(ctx.Stderr, "warning:", warning)
	}
	return set.Photos, err
}

type labelsCommand struct {
	labelledArgs
}

func (c *labelsCommand) Run(ctx *kong.Context) error {
	photos, err := c.photos(ctx)
	if err != nil {
		return err
	}
	progress := newProgress(len(photos), "reading")
	defer progress.Close()
	var decoder frame.Decoder
	for _, photo := range photos {
		_, read, err := photo.Read(&decoder)
		if err != nil {
			return err
		}
		line := struct {
			Source string       `json:"source"`
			Boxes  [][4]float32 `json:"boxes"`
			Crowds [][4]float32 `json:"crowds,omitempty"`
		}{Source: photo.Path, Boxes: [][4]float32{}}
		for _, l := range read {
			list := &line.Boxes
			if l.Crowd {
				list = &line.Crowds
			}
			*list = append(*list, [4]float32{float32(l.Left), float32(l.Top), float32(l.Right), float32(l.Bottom)})
		}
		if err := json.NewEncoder(ctx.Stdout).Encode(line); err != nil {
			return err
		}
		_ = progress.Add(1)
	}
	return nil
}
