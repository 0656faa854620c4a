// Command compare makes the papers' own comparisons, as Markdown tables. What
// only they need lives here, so that neither the node nor apple_detector carries it.
package main

import "github.com/alecthomas/kong"

// commands lists the subcommands; each is a struct with a Run method, in a file of its own.
type commands struct {
	Fit      fitCommand      `cmd:"" help:"The robust fit against the Hough transform, on the hidden apple of rendered pairs."`
	Maps     mapsCommand     `cmd:"" help:"Colour maps for young fruit, under Otsu's threshold and the iterative one."`
	Features featuresCommand `cmd:"" help:"HOG, LBP and GLCM as an SVM's view of a circle."`
	Stages   stagesCommand   `cmd:"" help:"The default pipelines, and the same with each stage behind the network left out or exchanged."`
}

func main() {
	ctx := kong.Parse(&commands{}, kong.Name("compare"), kong.Description("Makes the papers' own comparisons."))
	ctx.FatalIfErrorf(ctx.Run())
}
