package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/render"
)

// execute runs the program in this process.
func execute(t *testing.T, arguments ...string) (stdout, stderr string, err error) {
	t.Helper()
	var lines, messages strings.Builder
	ctx, err := kong.Must(&commands{}, kong.Writers(&lines, &messages)).Parse(arguments)
	if err != nil {
		t.Fatal(err)
	}
	err = ctx.Run()
	return lines.String(), messages.String(), err
}

// detectByColour needs no network runtime.
func detectByColour(t *testing.T, arguments ...string) (stdout, stderr string, err error) {
	t.Helper()
	return execute(t, slices.Concat([]string{"detect", "-p", "proposals:=colour"}, arguments)...)
}

func parseLines(t *testing.T, stdout string) (all []line) {
	t.Helper()
	for text := range strings.Lines(stdout) {
		var l line
		if err := json.Unmarshal([]byte(text), &l); err != nil {
			t.Fatal(err)
		}
		all = append(all, l)
	}
	return all
}

// inOrchard changes to a new folder, and saves a photo of one apple under each name.
func inOrchard(t *testing.T, names ...string) {
	t.Chdir(t.TempDir())
	orchard := render.Orchard{Width: 160, Height: 120, MinRadius: 25, MaxRadius: 30, Layout: render.LayoutSingle}
	picture := orchard.Scene(1).Render().Image
	for _, name := range names {
		if os.MkdirAll(filepath.Dir(name), 0o700) != nil || frame.WritePhoto(name, picture) != nil {
			t.Fatal("cannot write", name)
		}
	}
}

func put(t *testing.T, name, content string) {
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestBadInputsAreNamedAndTheOthersAreDoneInOrder(t *testing.T) {
	var names []string
	for i := range 20 {
		names = append(names, fmt.Sprintf("row, 1/%02d.PNG", i))
	}
	inOrchard(t, names...)
	put(t, "row, 1/07 broken.jpg", "\xff\xd8")
	put(t, "row, 1/notes.txt", "stray")
	put(t, "row, 1/stray.db3", "stray")
	var first string
	for _, threads := range []string{"threads:=1", "threads:=3"} {
		stdout, stderr, err := detectByColour(t, "-p", threads, "absent.jpg", "row, 1")
		if err == nil || !strings.Contains(stderr, "absent.jpg") || !strings.Contains(stderr, "07 broken.jpg") || strings.Count(stderr, "\n") != 2 {
			t.Errorf("got %v and %q", err, stderr)
		}
		lines := parseLines(t, stdout)
		if len(lines) != len(names) {
			t.Fatalf("got %d lines", len(lines))
		}
		for i, l := range lines {
			if l.Source != names[i] || l.Width != 160 || l.Height != 120 || len(l.Fruits) != 1 || l.Fruits[0].ID != 0 {
				t.Errorf("line %d is %+v", i, l)
			}
		}
		if first == "" {
			first = stdout
		} else if stdout != first {
			t.Error("the number of threads changes the result")
		}
	}
}

func TestListsAreNeverNull(t *testing.T) {
	inOrchard(t, "a.png")
	for _, rule := range []string{"min_radius:=10", "min_radius:=200"} {
		stdout, _, err := detectByColour(t, "-p", rule, "a.png")
		if err != nil || strings.Contains(stdout, "null") || strings.Contains(stdout, `"position":`) || !strings.Contains(stdout, ":[]") {
			t.Errorf("got %v and %s", err, stdout)
		}
	}
}

func TestPicturesReplaceNeitherInputsNorEachOther(t *testing.T) {
	inputs := []string{"a.jpg", "a.png", "x/A.png", "a-2.png", "b.png", "b.annotated.jpg"}
	inOrchard(t, inputs...)
	before, _ := os.ReadFile("b.annotated.jpg")
	stdout, stderr, err := detectByColour(t, append([]string{"--annotate", ".", "--stages", "stages"}, inputs...)...)
	if after, _ := os.ReadFile("b.annotated.jpg"); err == nil || !strings.Contains(stderr, "b.annotated.jpg is an input") || !bytes.Equal(before, after) {
		t.Errorf("got %v and %q", err, stderr)
	}
	if got := len(parseLines(t, stdout)); got != len(inputs) {
		t.Errorf("got %d lines", got)
	}
	for _, name := range []string{"a", "a-2", "A-3", "a-2-2", "b.annotated"} {
		if annotated, err := os.ReadFile(name + ".annotated.jpg"); err != nil || bytes.Equal(annotated, before) {
			t.Errorf("%s has no marks (%v)", name, err)
		}
		if stages, _ := filepath.Glob("stages/" + name + ".01-*.png"); len(stages) != 1 {
			t.Errorf("%s has the first stages %v", name, stages)
		}
	}
}

func TestRulesAndFilesApplyInTheOrderGiven(t *testing.T) {
	inOrchard(t, "a.png")
	put(t, "large.yaml", "/**:\n  ros__parameters: {min_radius: 200}\n")
	put(t, "arm.yaml", "/arm/apple_detector:\n  ros__parameters: {min_radius: 200, use_sim_time: true}\n")
	for flags, want := range map[string]int{
		"--params-file large.yaml -p min_radius:=10":                    1,
		"-p min_radius:=10 -p mask:=[0,0,0,0] --params-file large.yaml": 0,
		"--params-file arm.yaml --node /arm/apple_detector":             0,
	} {
		stdout, _, err := detectByColour(t, append(strings.Fields(flags), "a.png")...)
		if lines := parseLines(t, stdout); err != nil || len(lines[0].Fruits) != want {
			t.Errorf("%s: got %v and %s", flags, err, stdout)
		}
	}
	if _, _, err := detectByColour(t, "--params-file", "arm.yaml", "a.png"); err == nil || !strings.Contains(err.Error(), "--node") {
		t.Errorf("a file for another node gave %v", err)
	}
}
