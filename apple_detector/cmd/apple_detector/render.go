package main

import (
	"fmt"
	"os"
	"path/filepath"

	"orchard/apple_detector/render"
)

type renderCommand struct {
	Dir       string  `arg:"" type:"path" help:"The folder for NAME.png and its truth, NAME.json."`
	Count     uint    `default:"10" help:"How many scenes to draw."`
	Seed      uint32  `default:"1" help:"The same seed and options give the same scenes."`
	Width     int     `default:"640" help:"In pixels."`
	Height    int     `default:"480" help:"In pixels."`
	MinRadius float64 `default:"24" help:"The smallest fruit, in pixels."`
	MaxRadius float64 `default:"56" help:"The largest fruit, in pixels."`
	Kind      string  `default:"ripe" enum:"ripe,red,young,any" help:"The fruit: ${enum}."`
	Layout    string  `default:"mixed" enum:"mixed,single,pair,clusters,edge,empty" help:"How the fruit hangs: ${enum}."`
	Leaves    float64 `default:"1" help:"How leafy it is in front of the fruit; 0 hides none."`
	Round     bool    `help:"Make every outline an exact circle."`
	Clutter   bool    `help:"Add tape, tags, posts, wires, knots, tools and grippers."`
	Cutout    bool    `help:"Leave the backdrop transparent."`
	Masks     bool    `help:"Also write NAME.mask.png: 0 for the backdrop, i+1 for fruit i, 255 for other things."`
}

func (c *renderCommand) Validate() error {
	const longestSide, smallest, largest, leafiest = 8192, 4, 2000, 10
	within := func(v, low, high float64) bool { return low <= v && v <= high }
	switch {
	case min(c.Width, c.Height) < 1 || max(c.Width, c.Height) > longestSide:
		return fmt.Errorf("--width and --height must be 1 to %d, not %d and %d", longestSide, c.Width, c.Height)
	case !within(c.MinRadius, smallest, c.MaxRadius) || c.MaxRadius > largest:
		return fmt.Errorf("--min-radius and --max-radius must be %d to %d and in that order, not %g and %g", smallest, largest, c.MinRadius, c.MaxRadius)
	case !within(c.Leaves, 0, leafiest):
		return fmt.Errorf("--leaves must be 0 to %d, not %g", leafiest, c.Leaves)
	}
	return nil
}

func (c *renderCommand) Run() error {
	if err := os.MkdirAll(c.Dir, 0o755); err != nil {
		return err
	}
	orchard := render.Orchard{
		Width: c.Width, Height: c.Height, MinRadius: c.MinRadius, MaxRadius: c.MaxRadius,
		Kind: c.Kind, Layout: c.Layout, Leaves: c.Leaves, Round: c.Round, Clutter: c.Clutter, Cutout: c.Cutout,
	}
	for i := range uint64(c.Count) {
		picture := orchard.Scene(uint64(c.Seed)<<32 | i).Render()
		name := filepath.Join(c.Dir, fmt.Sprintf("%s-%s-%d-%05d", c.Kind, c.Layout, c.Seed, i))
		if err := picture.Save(name); err != nil {
			return err
		}
		if c.Masks {
			if err := picture.SaveMask(name); err != nil {
				return err
			}
		}
	}
	return nil
}
