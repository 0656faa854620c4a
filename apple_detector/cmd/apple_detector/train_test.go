package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"orchard/apple_detector/evaluate"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/render"
)

var youngByColour = []string{"-p", "pipeline:=young", "-p", "proposals:=colour"}

// labelledOrchard writes a YOLO folder of photos with four green apples each.
func labelledOrchard(t *testing.T, folder string, photos int, seed uint64) {
	t.Helper()
	const side = 160
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	for n := range photos {
		seed++
		scene := render.Scene{Width: side, Height: side, Backdrop: render.Backdrop{Depth: 3, LeafLength: 40}, Seed: seed}
		var text string
		for i := range 4 {
			c := geom.Circle{X: float64(36 + i%2*80 + n), Y: float64(40 + i/2*80), Radius: float64(14 + (3*i+n)%12)}
			scene.Things = append(scene.Things, render.Fruit{Circle: c, Depth: 1, Variety: render.Green, Seed: 4*seed + uint64(i)})
			text += fmt.Sprintln(0, c.X/side, c.Y/side, 2*c.Radius/side, 2*c.Radius/side)
		}
		put(t, fmt.Sprintf("%s/%d.txt", folder, n), text)
		if err := frame.WritePhoto(fmt.Sprintf("%s/%d.png", folder, n), scene.Render().Image); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAGrowerTrainsAndEvaluatesAModel(t *testing.T) {
	t.Chdir(t.TempDir())
	labelledOrchard(t, "train", 10, 0)
	labelledOrchard(t, "val", 5, 100)
	var models [2][]byte
	for i := range models {
		_, progress, err := execute(t, "train", "train", "-o", "own.svm", "--vectors=4", "--rounds=1", "--fruit=100", "--folds=2", "--scenes=1")
		if err != nil || !strings.Contains(progress, "HOG: mining 1 of 1") {
			t.Fatalf("error %v after %s", err, progress)
		}
		models[i], _ = os.ReadFile("own.svm")
	}
	if !bytes.Equal(models[0], models[1]) {
		t.Error("one seed gave two models")
	}
	stdout, _, err := execute(t, slices.Concat([]string{"evaluate", "val", "--json", "--report=r.html", "-p", "young.model:=own.svm"}, youngByColour)...)
	var figures evaluate.Figures
	if err != nil || json.Unmarshal([]byte(stdout), &figures) != nil || figures.Fruit != 20 || figures.F1 < 0.8 {
		t.Errorf("got %s, error %v", stdout, err)
	}
	if page, _ := os.ReadFile("r.html"); !bytes.Contains(page, []byte("young.model:=own.svm")) {
		t.Error("the page does not say which model was used")
	}
}

func TestTrainRefusesBeforeItStarts(t *testing.T) {
	t.Chdir(t.TempDir())
	labelledOrchard(t, "few", 2, 0)
	labelledOrchard(t, "enough", 8, 0)
	for want, flags := range map[string][]string{
		"at least 6 photos":  {"few", "-o", "own.svm"},
		"must end in .svm":   {"few", "-o", "few/0.txt"},
		"no such file":       {"few", "-o", "absent/own.svm"},
		"folds must be":      {"few", "-o", "own.svm", "--folds=1"},
		"between min_radius": {"enough", "-o", "own.svm", "-p", "min_radius:=100"},
	} {
		if _, _, err := execute(t, append([]string{"train"}, flags...)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
	if _, err := os.Stat("own.svm"); err == nil {
		t.Error("a failed run left a file")
	}
}

func TestEvaluateNamesAnUnreadablePhotoAndGoesOn(t *testing.T) {
	t.Chdir(t.TempDir())
	labelledOrchard(t, "val", 2, 0)
	put(t, "val/0.png", "not a photo")
	stdout, stderr, err := execute(t, append([]string{"evaluate", "val"}, youngByColour...)...)
	if err == nil || !strings.Contains(stderr, "val/0.png") || !strings.HasPrefix(stdout, "1 photos, 4 fruit") {
		t.Errorf("printed %q and %q, error %v", stdout, stderr, err)
	}
}
