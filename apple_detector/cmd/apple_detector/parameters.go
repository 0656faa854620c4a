package main

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"orchard/apple_detector/settings"
)

//go:generate sh -c "go run . parameters > ../../../params/default.yaml"
//go:generate sh -c "go run . parameters --markdown > ../../../docs/parameters.md"

type parametersCommand struct {
	Markdown bool `help:"Print the manual's table instead of a parameter file."`
}

func (c *parametersCommand) Run(ctx *kong.Context) error {
	text := defaultsFile()
	if c.Markdown {
		text = parametersPage()
	}
	_, err := io.WriteString(ctx.Stdout, text)
	return err
}

func defaultsFile() string {
	// Under a node's own name, the file would beat a later -p.
	text := "# Every parameter, at its default. Made by `apple_detector parameters`.\n/**:\n  ros__parameters:\n"
	for _, d := range settings.Declarations() {
		notes := d.Help
		if allowed := allowedValues(d); allowed != "" {
			notes += " (" + allowed + ")"
		}
		text += fmt.Sprintf("\n    # %s\n    %s: %s\n", notes, d.Name, yamlValue(d.Default))
	}
	return text
}

const parametersIntroduction = `# Parameters

<!-- Made by "go generate ./apple_detector/cmd/apple_detector" from apple_detector/settings. -->

The node and the offline commands take the same parameters; [command-line.md](command-line.md#parameters)
says how to give them. A change to the running node applies from the next frame, unless the
parameter is marked start-up only. [params/default.yaml](../params/default.yaml) is a file to start from.

| Name | Default | Values | Meaning |
|---|---|---|---|
`

func parametersPage() string {
	text, cell := parametersIntroduction, strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`).Replace
	for _, d := range settings.Declarations() {
		text += fmt.Sprintf("| `%s` | `%s` | %s | %s |\n", d.Name, yamlValue(d.Default), allowedValues(d), cell(d.Help))
	}
	return text
}

func allowedValues(d settings.Declaration) string {
	var notes []string
	if d.Choices != nil {
		notes = append(notes, strings.Join(d.Choices, ", "))
	}
	if d.Low != d.High {
		notes = append(notes, strings.TrimSpace(decimal(d.Low)+" to "+decimal(d.High)+" "+d.Unit))
	}
	if d.Fixed {
		notes = append(notes, "start-up only")
	}
	return strings.Join(notes, "; ")
}

// yamlValue writes a value so that rcl reads it back with the same type.
func yamlValue(value any) string {
	switch v := value.(type) {
	case string:
		return strconv.Quote(v)
	case float64:
		if text := decimal(v); strings.Contains(text, ".") {
			return text
		}
		return decimal(v) + ".0"
	case []float64:
		return yamlList(v)
	case []string:
		return yamlList(v)
	}
	return fmt.Sprint(value)
}

func yamlList[T any](list []T) string {
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = yamlValue(item)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func decimal(x float64) string {
	return strconv.FormatFloat(x, 'f', -1, 64)
}
