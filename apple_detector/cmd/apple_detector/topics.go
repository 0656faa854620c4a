package main

import (
	"encoding/json"
	"fmt"
	"maps"

	"github.com/alecthomas/kong"

	"orchard/apple_detector/ros/bag"
)

// topicFlags is a bag.Choice.
type topicFlags struct {
	Image      string `placeholder:"TOPIC" help:"The colour images."`
	Depth      string `placeholder:"TOPIC" help:"The depth images, aligned to colour."`
	CameraInfo string `placeholder:"TOPIC" help:"The colour camera's calibration."`
	TF         string `name:"tf" placeholder:"TOPIC" help:"The moving transforms, for target_frame."`
	StaticTF   string `name:"tf-static" placeholder:"TOPIC" help:"The fixed transforms, for target_frame."`
}

type topicsCommand struct {
	topicFlags
	Bag string `arg:"" help:"A rosbag2 folder or file."`
}

func (c *topicsCommand) Run(ctx *kong.Context) error {
	b, camera, err := openCamera(c.Bag, bag.Choice(c.topicFlags))
	if err != nil {
		return err
	}
	defer b.Close()
	names := map[string]string{
		"image": camera.Image.Name, "depth": camera.Depth.Name, "camera_info": camera.CameraInfo.Name,
		"tf": camera.TF.Name, "tf_static": camera.StaticTF.Name,
	}
	maps.DeleteFunc(names, func(_, name string) bool { return name == "" })
	return json.NewEncoder(ctx.Stdout).Encode(names)
}

// openCamera opens a bag, which the caller closes, and finds its camera's topics.
func openCamera(path string, choice bag.Choice) (*bag.Bag, bag.Camera, error) {
	b, err := bag.Open(path)
	if err != nil {
		return nil, bag.Camera{}, err
	}
	camera, err := b.Camera(choice)
	if err != nil {
		b.Close()
		return nil, bag.Camera{}, fmt.Errorf("%s: %w", path, err)
	}
	return b, camera, nil
}
