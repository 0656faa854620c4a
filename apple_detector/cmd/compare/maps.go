package main

import (
	"fmt"
	"image"
	"strings"

	"github.com/alecthomas/kong"
	"gocv.io/x/gocv"

	"orchard/apple_detector/detect/young"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/labels"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/vision/mask"
	"orchard/apple_detector/vision/threshold"
)

type mapsCommand struct {
	Labelled string `arg:"" help:"Labelled photos of young fruit."`
}

type colourMap func(out *image.Gray, picture frame.Image)

func linearMap(green, blue int) colourMap {
	return func(out *image.Gray, picture frame.Image) {
		for y := range picture.Height {
			for x, row := 0, picture.Row(y); x < picture.Width; x++ {
				out.Pix[y*out.Stride+x] = byte(max(0, green*int(row[3*x+1])+blue*int(row[3*x])))
			}
		}
	}
}

func adaptiveMap(redShare, blueWeight float64) colourMap {
	return func(out *image.Gray, picture frame.Image) { young.AdaptiveMap(out, picture, redShare, blueWeight) }
}

// The regions of a labelled photo. Boxes are loose, so only their middles count as fruit.
const (
	background = iota
	fruitMiddle
	boxEdge
)

func (c *mapsCommand) Run(ctx *kong.Context) error {
	set, err := labels.Open(c.Labelled, nil)
	if err != nil {
		return err
	}
	defaults := settings.Default().Young
	maps := []struct {
		name string
		fill colourMap
		kept [2][3]int // Pixels, by threshold and region.
	}{
		{name: "G", fill: linearMap(1, 0)},
		{name: "B", fill: linearMap(0, 1)},
		{name: "G−B", fill: linearMap(1, -1)},
		{name: "Adaptive G−B", fill: adaptiveMap(0, 1)},
		{name: "The default map", fill: adaptiveMap(defaults.RedShare, defaults.BlueWeight)},
	}
	var (
		decoder frame.Decoder
		all     [3]int
	)
	for _, photo := range set.Photos {
		picture, boxes, err := photo.Read(&decoder)
		if err != nil {
			return err
		}
		bounds := image.Rect(0, 0, picture.Width, picture.Height)
		regions, grey := regionsOf(bounds, boxes), image.NewGray(bounds)
		for _, region := range regions.Pix {
			all[region]++
		}
		for i := range maps {
			maps[i].fill(grey, picture)
			histogram := threshold.Count(grey.Pix)
			for j, level := range []float64{otsu(grey), histogram.Iterative(defaults.ThresholdTolerance)} {
				for k, value := range grey.Pix {
					if float64(value) > level {
						maps[i].kept[j][regions.Pix[k]]++
					}
				}
			}
		}
	}
	table := []string{"| Map | Otsu: fruit kept | background kept | Iterative: fruit kept | background kept |", "|---|---|---|---|---|"}
	for _, m := range maps {
		row := "| " + m.name + " |"
		for _, kept := range m.kept {
			for _, region := range []int{fruitMiddle, background} {
				row += fmt.Sprintf(" %.1f%% |", 100*float64(kept[region])/float64(max(all[region], 1)))
			}
		}
		table = append(table, row)
	}
	_, err = fmt.Fprintln(ctx.Stdout, strings.Join(table, "\n"))
	return err
}

func regionsOf(bounds image.Rectangle, boxes []labels.Label) *image.Gray {
	regions := image.NewGray(bounds)
	for _, label := range boxes {
		box := image.Rect(int(label.Left), int(label.Top), int(label.Right), int(label.Bottom))
		middle := image.Rectangle{box.Min.Add(box.Size().Div(4)), box.Max.Sub(box.Size().Div(4))}
		box = box.Intersect(bounds)
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				if region := &regions.Pix[regions.PixOffset(x, y)]; image.Pt(x, y).In(middle) && !label.Crowd {
					*region = fruitMiddle
				} else if *region == background {
					*region = boxEdge
				}
			}
		}
	}
	return regions
}

func otsu(grey *image.Gray) float64 {
	source, binary := mask.Mask{Pix: grey.Pix, Width: grey.Rect.Dx(), Height: grey.Rect.Dy()}.Mat(), gocv.NewMat()
	defer source.Close()
	defer binary.Close()
	return float64(gocv.Threshold(source, &binary, 0, mask.On, gocv.ThresholdOtsu))
}
