package kmeans

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestCentresAreWeightedMeans(t *testing.T) {
	for seed := range uint64(20) {
		points := []Point{
			{At: [3]float32{0, 0, 0}, Weight: 3}, {At: [3]float32{4, 0, 0}, Weight: 1},
			{At: [3]float32{0, 900, 0}, Weight: 1}, {At: [3]float32{0, 902, 0}, Weight: 1},
			{At: [3]float32{0, 0, 900}, Weight: 1},
		}
		centres := Cluster(points, 3, 10, seed)
		for i, want := range [][3]float32{{1, 0, 0}, {1, 0, 0}, {0, 901, 0}, {0, 901, 0}, {0, 0, 900}} {
			if got := centres[points[i].Cluster]; got != want {
				t.Errorf("seed %d, point %d: centre %v, want %v", seed, i, got, want)
			}
		}
	}
}

func TestEveryPointEndsWithItsNearestCentre(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	points := make([]Point, 500)
	for i := range points {
		points[i] = Point{At: [3]float32{random.Float32(), random.Float32(), random.Float32()}, Weight: 1 + random.Float32()}
	}
	centres := Cluster(points, 8, 3, 1)
	for _, p := range points {
		if slices.ContainsFunc(centres, func(c [3]float32) bool {
			return squaredDistance(&p.At, &c) < squaredDistance(&p.At, &centres[p.Cluster])
		}) {
			t.Fatalf("%v has a nearer centre", p.At)
		}
	}
}

func TestFewerPlacesThanClusters(t *testing.T) {
	if none, one := Cluster(nil, 3, 5, 1), Cluster([]Point{{Weight: 1}, {Weight: 2}}, 3, 5, 1); len(none) != 0 || len(one) != 1 {
		t.Errorf("got %v and %v", none, one)
	}
}
