package bag

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"orchard/apple_detector/ros/cdr"
	"orchard/apple_detector/ros/msgs"
	"orchard/apple_detector/ros/sensor"
)

// None, as a Choice, does without that topic.
const None = "none"

// Choice names the topics to read. Those left empty are found.
type Choice struct {
	Image, Depth, CameraInfo, TF, StaticTF string
}

// Camera holds one camera's topics. All but Image may be zero.
type Camera struct {
	Image, Depth, CameraInfo, TF, StaticTF Topic
}

// Topics returns those that the camera has.
func (c Camera) Topics() []Topic {
	all := []Topic{c.Image, c.Depth, c.CameraInfo, c.TF, c.StaticTF}
	return slices.DeleteFunc(all, func(t Topic) bool { return t == Topic{} })
}

// Compressed reports whether an image topic holds CompressedImage.
func (t Topic) Compressed() bool {
	return t.Type == msgs.CompressedImage{}.TypeName()
}

func (t Topic) isImage() bool       { return t.Type == msgs.Image{}.TypeName() || t.Compressed() }
func (t Topic) isCalibration() bool { return t.Type == msgs.CameraInfo{}.TypeName() }
func (t Topic) isTransforms() bool  { return t.Type == msgs.TFMessage{}.TypeName() }

// stream returns an image topic's name without its transport.
func (t Topic) stream() string {
	if base := path.Base(t.Name); t.Compressed() && (strings.HasPrefix(base, "compressed") || base == "zstd") {
		return path.Dir(t.Name)
	}
	return t.Name
}

// Camera finds the topics that the choice leaves open. It never guesses between
// cameras: where several topics would do, the error lists them.
func (b *Bag) Camera(choice Choice) (Camera, error) {
	contents, fault := b.describe()
	f := finder{contents: contents, topics: slices.SortedFunc(maps.Keys(b.counts), func(a, b Topic) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Type, b.Type))
	})}
	var c Camera
	c.Image = f.choose("--image", choice.Image, Topic.isImage, f.colourTopics())
	if f.err == nil && c.Image == (Topic{}) {
		return c, errors.Join(cmp.Or(b.fault, fault), fmt.Errorf("there is no topic of colour images; the bag has:%s", cmp.Or(f.list(f.topics), " no messages")))
	}
	c.Depth = f.choose("--depth", choice.Depth, Topic.isImage, f.depthTopics(c.Image))
	c.CameraInfo = f.choose("--camera-info", choice.CameraInfo, Topic.isCalibration, f.calibrations(c.Image))
	c.TF = f.choose("--tf", choice.TF, Topic.isTransforms, f.transforms("/tf"))
	c.StaticTF = f.choose("--tf-static", choice.StaticTF, Topic.isTransforms, f.transforms("/tf_static"))
	return c, f.err
}

// describe reads the first sound message of each image and calibration topic.
// It also returns the first fault that it met, which may be why there are none.
func (b *Bag) describe() (contents map[Topic]sensor.Content, fault error) {
	var topics []Topic
	for t := range b.counts {
		if t.isImage() || t.isCalibration() {
			topics = append(topics, t)
		}
	}
	contents = map[Topic]sensor.Content{}
	for m, err := range b.Messages(topics...) {
		fault = cmp.Or(fault, err)
		if _, known := contents[m.Topic]; known || err != nil {
			continue
		}
		var header msgs.Header
		if m.Topic.isCalibration() && cdr.Unmarshal(m.Data, &header) == nil {
			contents[m.Topic] = sensor.Content{FrameID: header.FrameID}
		} else if content, err := sensor.Describe(m.Data, m.Topic.Compressed()); err == nil {
			contents[m.Topic] = content
		}
		if len(contents) == len(topics) {
			break
		}
	}
	return contents, fault
}

type finder struct {
	topics   []Topic
	contents map[Topic]sensor.Content
	err      error // The first.
}

// choose returns the topic that was named, or else the only candidate, if there is one.
func (f *finder) choose(flag, named string, fits func(Topic) bool, candidates []Topic) Topic {
	switch {
	case f.err != nil || named == None:
	case named != "":
		fitting := keep(f.topics, fits)
		// As in the node, a stream's name also stands for its compressed forms.
		is := func(name string) bool { return strings.TrimPrefix(name, "/") == strings.TrimPrefix(named, "/") }
		found := keep(fitting, func(t Topic) bool { return is(t.Name) || is(t.stream()) })
		found = prefer(found, func(t Topic) bool { return is(t.Name) })
		if found = prefer(found, func(t Topic) bool { return slices.Contains(candidates, t) }); len(found) > 0 {
			return found[0]
		}
		f.err = fmt.Errorf("%s: the bag has no such messages on %s; it has them on:%s", flag, named, cmp.Or(f.list(fitting), " no topic"))
	case len(candidates) == 1:
		return candidates[0]
	case len(candidates) > 1:
		f.err = fmt.Errorf("several topics would do; choose one with %s:%s", flag, f.list(candidates))
	}
	return Topic{}
}

func (f *finder) colourTopics() []Topic {
	images := keep(f.topics, func(t Topic) bool { return t.isImage() && !f.contents[t].Depth })
	colour := withoutCopies(keep(images, func(t Topic) bool { return f.contents[t].Colour }))
	if len(colour) == 0 && len(withoutCopies(images)) == 1 {
		return withoutCopies(images) // Each frame will say why it cannot serve, unless only the first could not.
	}
	// A recording of everything has the node's own annotated pictures too.
	return prefer(colour, func(t Topic) bool { return path.Base(t.stream()) != "debug_image" })
}

func (f *finder) depthTopics(image Topic) []Topic {
	depths := withoutCopies(keep(f.topics, func(t Topic) bool { return f.contents[t].Depth }))
	return prefer(depths, f.sharesFrame(image))
}

// calibrations leaves out those of other streams, which would give wrong positions.
func (f *finder) calibrations(image Topic) []Topic {
	beside := func(info, image Topic) bool { return path.Dir(info.Name) == path.Dir(image.stream()) }
	infos := keep(f.topics, func(info Topic) bool {
		ours, theirs := f.contents[image].FrameID, f.contents[info].FrameID
		claimed := slices.ContainsFunc(f.topics, func(t Topic) bool { return t.isImage() && beside(info, t) })
		unlabelled := ours == "" || theirs == ""
		return info.isCalibration() && (beside(info, image) || f.sharesFrame(image)(info) || unlabelled && !claimed)
	})
	return prefer(prefer(infos, func(info Topic) bool { return beside(info, image) }), f.sharesFrame(image))
}

func (f *finder) transforms(name string) []Topic {
	all := keep(f.topics, func(t Topic) bool { return t.isTransforms() && strings.HasSuffix("/"+t.Name, name) })
	return prefer(all, func(t Topic) bool { return t.Name == name })
}

func (f *finder) sharesFrame(image Topic) func(Topic) bool {
	return func(t Topic) bool {
		return f.contents[t].FrameID != "" && f.contents[t].FrameID == f.contents[image].FrameID
	}
}

func (f *finder) list(topics []Topic) string {
	var text strings.Builder
	for _, t := range topics {
		fmt.Fprintf(&text, "\n  %s (%.60s)", t.Name, cmp.Or(f.contents[t].Encoding, t.Type))
	}
	return text.String()
}

// withoutCopies leaves out a compressed topic whose raw one is there.
func withoutCopies(topics []Topic) []Topic {
	return keep(topics, func(t Topic) bool {
		return !t.Compressed() || !slices.Contains(topics, Topic{t.stream(), msgs.Image{}.TypeName()})
	})
}

func keep(topics []Topic, wanted func(Topic) bool) []Topic {
	return slices.DeleteFunc(slices.Clone(topics), func(t Topic) bool { return !wanted(t) })
}

// prefer keeps the better topics, if there are any.
func prefer(topics []Topic, better func(Topic) bool) []Topic {
	if best := keep(topics, better); len(best) > 0 {
		return best
	}
	return topics
}
