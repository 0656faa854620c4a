package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"gocv.io/x/gocv"

	"orchard/apple_detector/detect/stage"
	"orchard/apple_detector/draw"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
)

// album names and saves the pictures of --annotate and --stages, so that none
// replaces an input or another of the same run.
type album struct {
	annotated, stages string // Folders; empty if not wanted.
	inputs            map[fileID]bool
	claims            map[string]int // By lower-case name, as some disks ignore case.
}

// fileID is the same for every link to a file.
type fileID struct{ device, inode uint64 }

func identify(path string) (fileID, bool) {
	var info syscall.Stat_t
	err := syscall.Stat(path, &info)
	return fileID{info.Dev, info.Ino}, err == nil
}

func newAlbum(annotated, stages string) (*album, error) {
	a := &album{annotated, stages, map[fileID]bool{}, map[string]int{}}
	for _, folder := range []string{annotated, stages} {
		if folder == "" {
			continue
		}
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return nil, err
		}
	}
	return a, nil
}

func (a *album) protect(inputs []string) {
	for _, path := range inputs {
		if id, exists := identify(path); exists {
			a.inputs[id] = true
		}
	}
}

// claim gives an input a name of its own: "tree" for tree.jpg, then "tree-2" for tree.png.
func (a *album) claim(input string) pages {
	base := filepath.Base(input)
	stem := strings.Trim(strings.TrimSuffix(base, filepath.Ext(base)), ".")
	stem = cmp.Or(stem, "input")
	for name := stem; ; name = fmt.Sprintf("%s-%d", stem, a.claims[strings.ToLower(stem)]) {
		if key := strings.ToLower(name); a.claims[key] == 0 {
			a.claims[key] = 1
			return pages{album: a, name: name}
		}
		a.claims[strings.ToLower(stem)]++
	}
}

func (a *album) save(path string, write func(path string) error) error {
	if id, exists := identify(path); exists && a.inputs[id] {
		return fmt.Errorf("%s is an input, so it was not replaced; save pictures to another folder", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return write(path)
}

// pages are one frame's pictures in the album.
type pages struct {
	album *album
	name  string
	shown int
	err   error // The first failure to save a stage.
}

var unsafeInNames = regexp.MustCompile(`\W+`)

func (p *pages) watcher() stage.Watcher {
	if p.album.stages == "" {
		return nil
	}
	return func(stage string, picture gocv.Mat) {
		p.shown++
		name := fmt.Sprintf("%s.%02d-%s.png", p.name, p.shown, unsafeInNames.ReplaceAllString(stage, "_"))
		p.err = cmp.Or(p.err, p.album.save(filepath.Join(p.album.stages, name), func(path string) error {
			return frame.WriteMat(path, picture)
		}))
	}
}

// finish saves the annotated picture, and reports any that could not be saved.
func (p *pages) finish(picture frame.Image, fruits []fruit.Fruit) error {
	if p.album.annotated == "" {
		return p.err
	}
	return cmp.Or(p.err, p.album.save(filepath.Join(p.album.annotated, p.name+".annotated.jpg"), func(path string) error {
		picture := picture.Clone()
		if err := draw.Fruits(picture, fruits); err != nil {
			return err
		}
		return frame.WritePhoto(path, picture)
	}))
}
