// Command bench is the Go half of the benchmark in bench/: it times the engine
// as a library, and renders the scenes that every interface is timed on.
package main

import "github.com/alecthomas/kong"

type commands struct {
	Time  timeCommand  `cmd:"" help:"Print the median milliseconds from pixels to fruit."`
	Scene sceneCommand `cmd:"" help:"Render fruit in rows, with depth."`
}

func main() {
	ctx := kong.Parse(&commands{}, kong.Name("bench"))
	ctx.FatalIfErrorf(ctx.Run())
}
