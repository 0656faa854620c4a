// Command apple_detector finds apples in photos and bags. It needs no ROS.
package main

import "github.com/alecthomas/kong"

// commands lists the subcommands; each is a struct with a Run method, in a file of its own.
type commands struct {
}

func main() {
	ctx := kong.Parse(&commands{}, kong.Name("apple_detector"),
		kong.Description("Finds young green apples and overlapped ripe ones."))
	ctx.FatalIfErrorf(ctx.Run())
}
