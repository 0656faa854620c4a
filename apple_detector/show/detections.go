package show

import (
	"math"
	"strconv"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/ros/msgs"
)

// anyAngle is the variance of an angle of which nothing is known, as of a sphere's.
const anyAngle = math.Pi * math.Pi / 3

// Detections2D returns the square about each fruit's circle.
func Detections2D(found msgs.FruitArray) msgs.Detection2DArray {
	array := msgs.Detection2DArray{Header: found.Header}
	for _, f := range found.Fruits {
		array.Detections = append(array.Detections, msgs.Detection2D{
			Header: array.Header, ID: id(f), Results: apple(f, msgs.PoseWithCovariance{Pose: geom.Identity()}),
			Bbox: msgs.BoundingBox2D{Center: msgs.Pose2D{Position: msgs.Point2D{X: f.X, Y: f.Y}}, SizeX: 2 * f.Radius, SizeY: 2 * f.Radius},
		})
	}
	return array
}

// Detections3D returns the cube about each fruit that has a position.
func Detections3D(found msgs.FruitArray) msgs.Detection3DArray {
	array := msgs.Detection3DArray{Header: inSpace(found)}
	for _, f := range found.Fruits {
		if f.Position == nil {
			continue
		}
		place, uncertainty := msgs.PoseWithCovariance{Pose: at(*f.Position)}, f.Uncertainty()
		for row := range 3 {
			copy(place.Covariance[6*row:], uncertainty[row][:3])
			place.Covariance[7*(3+row)] = anyAngle
		}
		array.Detections = append(array.Detections, msgs.Detection3D{
			Header: array.Header, ID: id(f), Results: apple(f, place), Bbox: msgs.BoundingBox3D{Center: place.Pose, Size: cube(f.Diameter)},
		})
	}
	return array
}

func apple(f fruit.Fruit, place msgs.PoseWithCovariance) []msgs.ObjectHypothesisWithPose {
	return []msgs.ObjectHypothesisWithPose{{Hypothesis: msgs.ObjectHypothesis{ClassID: "apple", Score: f.Score}, Pose: place}}
}

func id(f fruit.Fruit) string { return strconv.FormatUint(f.ID, 10) }
