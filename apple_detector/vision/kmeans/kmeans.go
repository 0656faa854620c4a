// Package kmeans clusters weighted points in three dimensions by k-means++
// (Arthur and Vassilvitskii, 2007). With the bins of a colour histogram as its
// points, its work does not grow with the picture.
package kmeans

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Point is a place with a positive weight.
type Point struct {
	At      [3]float32
	Weight  float32
	Cluster int // set by Cluster

	distance float32 // squared, to the cluster's centre
}

// Cluster returns up to k centres, fewer if there are fewer places, and assigns
// each point to the nearest. It stops when no point moves, or after the given
// number of Lloyd's iterations.
func Cluster(points []Point, k, iterations int, seed uint64) [][3]float32 {
	centres := seedCentres(points, k, rand.New(rand.NewPCG(seed, 0)))
	sums := make([][4]float64, len(centres))
	for range iterations {
		clear(sums)
		for _, p := range points {
			sum, w := &sums[p.Cluster], float64(p.Weight)
			sum[0], sum[1], sum[2], sum[3] = sum[0]+w*float64(p.At[0]), sum[1]+w*float64(p.At[1]), sum[2]+w*float64(p.At[2]), sum[3]+w
		}
		for i, sum := range sums {
			if sum[3] > 0 {
				centres[i] = [3]float32{float32(sum[0] / sum[3]), float32(sum[1] / sum[3]), float32(sum[2] / sum[3])}
			}
		}
		if !assign(points, centres) {
			break
		}
	}
	return centres
}

// seedCentres draws each centre with a chance in proportion to weight times squared distance from the others.
func seedCentres(points []Point, k int, random *rand.Rand) [][3]float32 {
	centres := make([][3]float32, 0, k)
	total := 0.0
	for i := range points {
		points[i].distance = 1
		total += float64(points[i].Weight)
	}
	for len(centres) < k && total > 0 {
		left := random.Float64() * total
		chosen := slices.IndexFunc(points, func(p Point) bool {
			left -= float64(p.Weight * p.distance)
			return left < 0
		})
		centre := points[max(0, chosen)].At
		total = 0
		for i := range points {
			p := &points[i]
			if d := squaredDistance(&p.At, &centre); d < p.distance || len(centres) == 0 {
				p.distance, p.Cluster = d, len(centres)
			}
			total += float64(p.Weight * p.distance)
		}
		centres = append(centres, centre)
	}
	return centres
}

func assign(points []Point, centres [][3]float32) (moved bool) {
	// A point within half the way from its centre to the next cannot move (Hamerly, 2010).
	safe := make([]float32, len(centres))
	for i := range centres {
		safe[i] = math.MaxFloat32
		for j := range centres {
			if j != i {
				safe[i] = min(safe[i], squaredDistance(&centres[i], &centres[j])/4)
			}
		}
	}
	for i := range points {
		p := &points[i]
		nearest := squaredDistance(&p.At, &centres[p.Cluster])
		if nearest <= safe[p.Cluster] {
			continue
		}
		for c := range centres {
			if d := squaredDistance(&p.At, &centres[c]); d < nearest {
				nearest, p.Cluster, moved = d, c, true
			}
		}
	}
	return moved
}

func squaredDistance(a, b *[3]float32) float32 {
	x, y, z := a[0]-b[0], a[1]-b[1], a[2]-b[2]
	return x*x + y*y + z*z
}
