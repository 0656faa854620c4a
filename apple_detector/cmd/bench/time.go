package main

import (
	"fmt"
	"os"
	"slices"
	"time"

	"orchard/apple_detector/camera"
	"orchard/apple_detector/engine"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/settings"
)

type timeCommand struct {
	Photos    []string `arg:""`
	Pipeline  string   `default:"overlapped"`
	Proposals string   `default:"network"`
	Threads   int      `default:"2"`
	Repeat    int      `default:"1" help:"How many frames to make of each photo."`
	Rate      float64  `help:"Frames a second, as from a camera; without it, frames follow at once."`
	Depth     bool     `help:"Locate, track and plan too, with the depth that the scene command wrote."`
}

func (c *timeCommand) Run() error {
	s := settings.Default()
	for name, value := range map[string]any{"pipeline": c.Pipeline, "proposals": c.Proposals, "threads": c.Threads} {
		if err := s.Set(name, value); err != nil {
			return err
		}
	}
	e, err := engine.New(s)
	if err != nil {
		return err
	}
	defer e.Close()
	var (
		decoder frame.Decoder
		times   []time.Duration
	)
	for _, path := range c.Photos {
		f, err := c.read(&decoder, path)
		if err != nil {
			return err
		}
		for range max(1, c.Repeat) {
			f.Stamp = time.Duration(len(times)+1) * time.Second / 30
			began := time.Now()
			if _, err := e.Process(f); err != nil {
				return err
			}
			times = append(times, time.Since(began))
			if c.Rate > 0 {
				time.Sleep(time.Duration(float64(time.Second)/c.Rate) - time.Since(began))
			}
		}
	}
	slices.Sort(times)
	_, err = fmt.Println(1000 * times[len(times)/2].Seconds())
	return err
}

func (c *timeCommand) read(decoder *frame.Decoder, path string) (engine.Frame, error) {
	picture, err := decoder.Photo(path)
	if err != nil || !c.Depth {
		return engine.Frame{Image: picture}, err
	}
	depth, err := os.ReadFile(path + ".depth")
	width, height := picture.Width, picture.Height
	return engine.Frame{
		Image: picture, Streamed: true, FrameID: "camera_optical_frame",
		Depth: &camera.Depth{Data: depth, Width: width, Height: height, Stride: 2 * width, Unit: 0.001},
		Calibration: &camera.Calibration{
			Width: width, Height: height, Fx: float64(width), Fy: float64(width), Cx: float64(width-1) / 2, Cy: float64(height-1) / 2,
		},
	}, err
}
