package show

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/ros/msgs"
	"orchard/apple_detector/track"
)

// frame has so many fruit with a position, and one without.
func frame(placed int) msgs.FruitArray {
	found := msgs.FruitArray{PositionFrame: "world", Fruits: make([]fruit.Fruit, placed+1)}
	for i := range placed {
		f := &found.Fruits[i]
		f.ID, f.PickOrder = uint64(i+1), uint32(i+1)
		f.Place(geom.Sphere{Centre: geom.Vec{Z: 1}, Radius: 0.04}, geom.Mat4{})
	}
	return found
}

func TestRVizIsLeftWithOneFramesMarkers(t *testing.T) {
	var markers Markers
	rviz := map[string]bool{}
	for _, placed := range []int{3, 1} {
		for _, m := range markers.Draw(frame(placed), []track.Object{{ID: 1, Frame: "world"}, {ID: 2, Frame: "world"}, {ID: 3, Frame: "map"}}).Markers {
			if key := fmt.Sprint(m.NS, m.ID); m.Action == msgs.MarkerDelete {
				delete(rviz, key)
			} else {
				rviz[key] = true
			}
		}
	}
	if got, want := slices.Sorted(maps.Keys(rviz)), []string{"fruit0", "labels0", "remembered0"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWhatIsUnknownIsLeftOut(t *testing.T) {
	found := frame(2)
	got := [...]int{len(Detections2D(found).Detections), len(Detections3D(found).Detections), len(Poses(found).Poses), len(Grasps(found).Poses)}
	if want := [...]int{3, 2, 2, 0}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
