package main

import (
	"fmt"
	"sync"

	"orchard/apple_detector/engine"
	"orchard/apple_detector/frame"
	"orchard/apple_detector/settings"
)

// detectPhotos prints the photos' results in order. Photos are independent, so
// the threads take one each: that keeps them busier than sharing a photo would,
// since decoding cannot be shared.
func detectPhotos(paths []string, s settings.Settings, album *album, out *output) error {
	type job struct {
		path  string
		pages pages
		done  chan outcome
	}
	workers := min(s.Threads, len(paths))
	s.Threads /= workers
	lookAhead := 4 * workers // One slow photo need not hold the others up.
	jobs := make(chan job, lookAhead)
	var running sync.WaitGroup
	defer running.Wait()
	defer close(jobs)
	for range workers {
		e, err := engine.New(s)
		if err != nil {
			return err
		}
		running.Go(func() {
			defer e.Close()
			var decoder frame.Decoder
			for j := range jobs {
				j.done <- detectPhoto(e, &decoder, j.path, j.pages)
			}
		})
	}

	defer out.showProgress(len(paths), "photos")()
	var waiting []chan outcome
	for len(paths)+len(waiting) > 0 {
		for len(paths) > 0 && len(waiting) < lookAhead {
			j := job{paths[0], album.claim(paths[0]), make(chan outcome, 1)}
			jobs <- j
			paths, waiting = paths[1:], append(waiting, j.done)
		}
		if err := out.print(<-waiting[0]); err != nil {
			return err
		}
		waiting = waiting[1:]
	}
	return nil
}

func detectPhoto(e *engine.Engine, decoder *frame.Decoder, path string, pages pages) outcome {
	picture, err := decoder.Photo(path)
	if err != nil {
		return outcome{err: err}
	}
	result, err := e.Process(engine.Frame{Image: picture, Watch: pages.watcher()})
	if err != nil {
		return outcome{err: fmt.Errorf("%s: %w", path, err)}
	}
	return conclude(line{Source: path, Fruits: result.Fruits}, picture, &pages)
}
