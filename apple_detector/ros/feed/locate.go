package feed

import (
	"time"

	"orchard/apple_detector/geom"
	"orchard/apple_detector/ros/tf"
)

// Locate returns where a frame was in target_frame when the image of that stamp was taken.
func (f *Feed) Locate(frame string, stamp time.Duration) (geom.Pose, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.transforms.Lookup(tf.Name(f.settings.TargetFrame), tf.Name(frame), stamp+seconds(f.settings.TimeOffset))
}
