package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"orchard/apple_detector/engine"
	"orchard/apple_detector/ros/bag"
	"orchard/apple_detector/ros/msgs"
	"orchard/apple_detector/settings"
)

// detectBag prints a line for each of a bag's frames. It returns an error only
// if no other input could be done either.
func detectBag(path string, choice bag.Choice, s settings.Settings, album *album, out *output) error {
	if s.TargetFrame == "" {
		choice.TF, choice.StaticTF = bag.None, bag.None
	}
	b, camera, err := openCamera(path, choice)
	if err != nil {
		out.fail(err)
		return nil
	}
	defer b.Close()
	e, err := engine.New(s)
	if err != nil {
		return err
	}
	defer e.Close()
	out.say(fmt.Sprintf("%s: images from %s, depth from %s, calibration from %s",
		path, camera.Image.Name, cmp.Or(camera.Depth.Name, bag.None), cmp.Or(camera.CameraInfo.Name, bag.None)))

	frames := decoded(b.Replay(camera, s))
	if s.Threads > 1 {
		frames = oneAhead(frames)
	}
	run := bagRun{path: path, engine: e, out: out, folder: album.claim(path), noted: map[string]bool{}}
	defer out.showProgress(b.Counts()[camera.Image], "frames")()
	for f := range frames {
		if err := run.detect(f); err != nil {
			return err
		}
	}
	if run.badMessages > badMessagesNamed {
		out.say(fmt.Sprintf("%s: %d more messages were bad", path, run.badMessages-badMessagesNamed))
	}
	return nil
}

// A camera's fault is usually in every one of its messages.
const badMessagesNamed = 10

type bagRun struct {
	path   string
	engine *engine.Engine
	out    *output
	folder pages

	frames, badMessages int
	noted               map[string]bool
}

func (r *bagRun) detect(f bagFrame) error {
	if f.pair == nil {
		if errors.Is(f.err, bag.ErrMessage) {
			r.badMessage(f.err)
		} else {
			r.out.fail(f.err)
		}
		return nil
	}
	defer f.pair.Release()
	pages, header := r.folder, f.pair.Header
	pages.name = filepath.Join(pages.name, fmt.Sprintf("%06d", r.frames))
	r.frames++
	var result engine.Result
	if f.frame.Watch = pages.watcher(); f.err == nil {
		result, f.err = r.engine.Process(f.frame)
	}
	if f.err != nil {
		r.badMessage(fmt.Errorf("%s: the frame stamped %s: %w", r.path, bag.Seconds(header.Stamp.Nanoseconds()), f.err))
		return r.out.print(outcome{})
	}
	for _, note := range result.Notes {
		if !r.noted[note] {
			r.noted[note] = true
			r.out.say(fmt.Sprintf("warning: %s: %s", r.path, note))
		}
	}
	return r.out.print(conclude(line{Source: r.path, recorded: newRecorded(header, result), Fruits: result.Fruits}, f.frame.Image, &pages))
}

func (r *bagRun) badMessage(err error) {
	if r.badMessages++; r.badMessages <= badMessagesNamed {
		r.out.fail(err)
	}
}

// recorded is what a line has only if its frame comes from a bag.
type recorded struct {
	Stamp         stamp  `json:"stamp"`
	FrameID       string `json:"frame_id"`
	PositionFrame string `json:"position_frame"`
}

type stamp struct {
	Sec     int32  `json:"sec"`
	Nanosec uint32 `json:"nanosec"`
}

func newRecorded(header msgs.Header, result engine.Result) *recorded {
	return &recorded{stamp(header.Stamp), header.FrameID, result.PositionFrame}
}
