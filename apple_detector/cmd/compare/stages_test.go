package main

import (
	"os"
	"testing"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/labels"
)

func TestRenderedFruitIsMeasuredExactly(t *testing.T) {
	e, err := variant{}.onRenderings("", renderings(4))
	if err != nil {
		t.Fatal(err)
	}
	if max(e.centres.at(0.5), e.radii.at(0.5)) > 0.01 || max(e.centres.at(0.9), e.radii.at(0.9)) > 0.04 {
		t.Errorf("centres err by %v and radii by %v, want at most 1 / 4%%", e.centres, e.radii)
	}
	if e.found.value() < 0.9 || e.ordered.value() < 0.95 || e.honest.value() < 0.9 {
		t.Errorf("found %v, in the right order %v, within the stated uncertainty %v", e.found, e.ordered, e.honest)
	}
}

// The bounds are the least that a model must give; docs/accuracy.md has the figures.
func TestRealPhotosDoNotGetWorse(t *testing.T) {
	for _, set := range []struct {
		name    string
		isYoung bool
		f1      float64
	}{{"green", true, 0.9}, {"ripe", false, 0.92}, {"fuji", false, 0.72}} {
		path := "../../../../shared/data/" + set.name + "/val"
		if _, err := os.Stat(path); err != nil {
			t.Skipf("the labelled photos are not there: %v", err)
		}
		point, s, err := variant{}.onPhotos("", set.isYoung, path)
		if err != nil {
			t.Fatal(err)
		}
		if point.F1 < set.f1 {
			t.Errorf("%s: F1 is %.3f, want at least %g", set.name, point.F1, set.f1)
		}
		if set.name != "fuji" && (s.centres.at(0.5) > 0.02 || s.centres.at(0.9) > 0.1 || s.found.value() < 0.9) {
			t.Errorf("%s: between copies, centres move by %v and %v of the fruit is in both", set.name, s.centres, s.found)
		}
	}
}

// Four of what each pipeline finds there are windfalls.
func TestFruitFreePhotosDoNotGetWorse(t *testing.T) {
	set, err := labels.Open("../../../../shared/data/fuji/val", nil)
	if err != nil {
		t.Skipf("the labelled photos are not there: %v", err)
	}
	for isYoung, most := range map[bool]int{false: 4, true: 12} {
		find, free, err := variant{}.open("", isYoung)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(free)
		var decoder frame.Decoder
		found := 0
		for _, photo := range set.Photos {
			if photo.Count() > 0 {
				continue
			}
			picture, _, err := photo.Read(&decoder)
			if err != nil {
				t.Fatal(err)
			}
			fruits, err := find(picture)
			if err != nil {
				t.Fatal(err)
			}
			found += len(fruits)
		}
		if found == 0 || found > most {
			t.Errorf("young %t: %d detections, want the windfalls and at most %d in all", isYoung, found, most)
		}
	}
}
