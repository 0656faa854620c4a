package main

import (
	"encoding/binary"
	"math"
	"os"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/render"
)

// The camera's focal length is the picture's width, and its principal point the picture's middle.
type sceneCommand struct {
	Photo  string `arg:"" help:"The picture to write. Its depth, in 16-bit millimetres, goes into PHOTO.depth."`
	Width  int    `required:""`
	Height int    `required:""`
	Fruit  int    `required:""`
}

func (c *sceneCommand) Run() error {
	const metres = 0.04 // A fruit's radius.
	width, height := float64(c.Width), float64(c.Height)
	columns := max(1, int(math.Ceil(math.Sqrt(float64(c.Fruit)*width/height))))
	rows := max(1, (c.Fruit+columns-1)/columns)
	pixels := min(0.38*min(width/float64(columns), height/float64(rows)), width/25)
	z := width * metres / pixels
	scene := render.Scene{
		Width: c.Width, Height: c.Height,
		Camera:   render.Camera{Fx: width, Fy: width, Cx: (width - 1) / 2, Cy: (height - 1) / 2},
		Backdrop: render.Backdrop{Depth: z + 0.5, LeafLength: 1.5 * pixels},
	}
	for i := range c.Fruit {
		x, y := (float64(i%columns)+0.5)/float64(columns)-0.5, (float64(i/columns)+0.5)/float64(rows)-0.5
		scene.Things = append(scene.Things, render.Fruit{Sphere: render.Sphere{X: x * z, Y: y * z * height / width, Z: z, Radius: metres}})
	}
	picture := scene.Render()
	var depth []byte
	for _, d := range picture.Depth {
		depth = binary.LittleEndian.AppendUint16(depth, uint16(1000*d+0.5))
	}
	if err := os.WriteFile(c.Photo+".depth", depth, 0o644); err != nil {
		return err
	}
	return frame.WritePhoto(c.Photo, picture.Image)
}
