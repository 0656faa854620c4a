package main

import (
	"fmt"
	"slices"

	"github.com/alecthomas/kong"

	"orchard/apple_detector/paramfile"
	"orchard/apple_detector/settings"
)

// settingsFlags gives a command the parameter flags that the node takes.
type settingsFlags struct {
	Param      []string `short:"p" sep:"none" placeholder:"NAME:=VALUE" help:"Set a parameter. The parameters command lists them."`
	ParamsFile []string `sep:"none" placeholder:"FILE" help:"Read parameters from a ROS 2 parameter file."`
	Node       string   `default:"/apple_detector" placeholder:"NAME" help:"The node whose parameters to take from files (${default})."`
}

// settings applies the flags in the order that they were given, as rcl does.
func (f settingsFlags) settings(ctx *kong.Context) (settings.Settings, error) {
	var table paramfile.Table
	rules, files := f.Param, f.ParamsFile
	for _, step := range ctx.Path {
		var (
			given string
			read  func(string) (paramfile.Table, error)
		)
		switch {
		case step.Flag != nil && step.Flag.Name == "param":
			given, rules, read = rules[0], rules[1:], paramfile.ParseRule
		case step.Flag != nil && step.Flag.Name == "params-file":
			given, files, read = files[0], files[1:], paramfile.ReadFile
		default:
			continue
		}
		overrides, err := read(given)
		if err != nil {
			return settings.Settings{}, err
		}
		forUs := func(s paramfile.Section) bool { return paramfile.Matches(s.Pattern, f.Node) }
		if len(overrides) > 0 && !slices.ContainsFunc(overrides, forUs) {
			return settings.Settings{}, fmt.Errorf("%s sets nothing for the node %s; to use what it sets for %s, give that name to --node",
				given, f.Node, overrides[0].Pattern)
		}
		table.Merge(overrides)
	}
	return table.Settings(f.Node)
}
