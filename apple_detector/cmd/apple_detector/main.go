// Command apple_detector finds apples in photos and bags. It needs no ROS.
package main

import (
	"os"

	"github.com/alecthomas/kong"
)

// version is package.xml's; a test holds the two together.
const version = "0.1.0"

// commands lists the subcommands; each is a struct with a Run method, in a file of its own.
type commands struct {
	Detect     detectCommand     `cmd:"" help:"Find the fruit in photos, folders of photos and bags. Prints a line of JSON for each frame."`
	Evaluate   evaluateCommand   `cmd:"" help:"Score the detector on labelled photos."`
	Train      trainCommand      `cmd:"" help:"Train the SVMs of the young pipeline's colour method on labelled photos."`
	Labels     labelsCommand     `cmd:"" help:"Print the boxes of labelled photos as they are read, in pixels: a line of JSON for each photo."`
	Topics     topicsCommand     `cmd:"" help:"Print the topics of a bag that detect would read, as JSON."`
	Render     renderCommand     `cmd:"" help:"Draw orchard scenes with exact truth."`
	Parameters parametersCommand `cmd:"" help:"Print every parameter, with its default and meaning."`

	Version kong.VersionFlag `help:"Print the version."`
}

func main() {
	if len(os.Args) == 1 {
		os.Args = append(os.Args, "--help")
	}
	ctx := kong.Parse(&commands{}, kong.Name("apple_detector"),
		kong.Description("Finds young green apples and overlapped ripe ones."),
		kong.Vars{"version": "apple_detector " + version})
	ctx.FatalIfErrorf(ctx.Run())
}
