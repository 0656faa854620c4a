package moveit

import (
	"fmt"
	"maps"
	"slices"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/ros/msgs"
)

// Locator returns the pose of one of the robot's links when a frame was taken.
type Locator func(link string) (geom.Pose, error)

// inherited is the fruit that the robot took hold of during an earlier run. The
// tracker knows it under a new id, if at all, and that must not become an
// obstacle inside the gripper.
type inherited struct {
	highest uint64                          // Of the earlier run's ids.
	objects map[uint64]msgs.CollisionObject // Those still attached.
	twins   map[uint64]uint64               // The earlier id of each new one.
	placed  bool                            // The last frame showed where they all are.
}

// held takes in what is attached, and returns all the ids that it goes by.
func (h *inherited) held(attached map[uint64]msgs.CollisionObject) []uint64 {
	h.objects = maps.Clone(attached)
	maps.DeleteFunc(h.objects, func(id uint64, _ msgs.CollisionObject) bool { return id > h.highest })
	maps.DeleteFunc(h.twins, func(_, earlier uint64) bool { return h.objects[earlier].ID == "" })
	h.placed = h.placed && len(h.objects) > 0
	return slices.AppendSeq(slices.Collect(maps.Keys(attached)), maps.Keys(h.twins))
}

// see recognises the fruit of a frame that is where an attached object is.
func (h *inherited) see(fruits []fruit.Fruit, locate Locator) {
	h.placed = len(h.objects) > 0
	for earlier, object := range h.objects {
		link, err := locate(object.Header.FrameID)
		if err != nil {
			h.placed = false
			continue
		}
		place := link.Apply(centre(object))
		for _, f := range fruits {
			if f.Position != nil && f.Position.Sub(place).Norm() < f.Diameter/2 {
				h.twins[f.ID] = earlier
			}
		}
	}
}

// unplaced says why no fruit can be told from a held one, if that is so.
func (h *inherited) unplaced() error {
	if h.placed || len(h.objects) == 0 {
		return nil
	}
	object := h.objects[slices.Min(slices.Collect(maps.Keys(h.objects)))]
	return fmt.Errorf("the scene is left as it is, since the robot holds %s from an earlier run: detach it, or publish the link %q on TF",
		object.ID, object.Header.FrameID)
}
