// Package show puts a frame's fruit into the standard messages that other tools read.
package show

import (
	"cmp"
	"slices"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/ros/msgs"
)

// Poses returns the centre of each fruit that has one.
func Poses(found msgs.FruitArray) msgs.PoseArray {
	array := msgs.PoseArray{Header: inSpace(found)}
	for _, f := range found.Fruits {
		if f.Position != nil {
			array.Poses = append(array.Poses, at(*f.Position))
		}
	}
	return array
}

// Grasps returns the grasp poses of the fruit that is ready to pick, in that order.
func Grasps(found msgs.FruitArray) msgs.PoseArray {
	var ready []*fruit.Fruit
	for i := range found.Fruits {
		if f := &found.Fruits[i]; pickable(f) {
			ready = append(ready, f)
		}
	}
	slices.SortFunc(ready, func(a, b *fruit.Fruit) int { return cmp.Compare(a.PickOrder, b.PickOrder) })
	array := msgs.PoseArray{Header: inSpace(found)}
	for _, f := range ready {
		array.Poses = append(array.Poses, *f.Grasp)
	}
	return array
}

// pickable says whether a fruit is in the pick order, with a clear approach.
func pickable(f *fruit.Fruit) bool { return f.PickOrder > 0 && f.Grasp != nil }

// inSpace returns the header of what is in metres.
func inSpace(found msgs.FruitArray) msgs.Header {
	return msgs.Header{Stamp: found.Header.Stamp, FrameID: found.PositionFrame}
}

func at(position geom.Vec) geom.Pose {
	return geom.Pose{Position: position, Orientation: geom.Identity().Orientation}
}

func cube(side float64) geom.Vec { return geom.Vec{X: side, Y: side, Z: side} }
