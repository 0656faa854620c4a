package evaluate

import (
	"cmp"
	"slices"
)

// Point is how a detector does when it reports the scores from Score up.
type Point struct {
	Score       float64 `json:"min_score"`
	Hits        int     `json:"hits"`
	FalseAlarms int     `json:"false_alarms"`
	Misses      int     `json:"misses"`
	Precision   float64 `json:"precision"`
	Recall      float64 `json:"recall"`
	F1          float64 `json:"f1"`
}

func (t *Tally) point(score float64, hits, reported int) Point {
	wanted := len(t.Targets)
	return Point{score, hits, reported - hits, wanted - hits, ratio(hits, reported), ratio(hits, wanted), ratio(2*hits, reported+wanted)}
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// At returns the point for a min_score.
func (t *Tally) At(minScore float64) Point {
	hits, reported := 0, 0
	for _, d := range t.Detections {
		if d.Score >= minScore {
			reported++
			if d.Hit {
				hits++
			}
		}
	}
	return t.point(minScore, hits, reported)
}

// Curve returns the point of each score that occurs, highest first.
func (t *Tally) Curve() (curve []Point) {
	ranked := slices.SortedFunc(slices.Values(t.Detections), func(a, b Detection) int { return cmp.Compare(b.Score, a.Score) })
	hits := 0
	for i, d := range ranked {
		if d.Hit {
			hits++
		}
		if i+1 == len(ranked) || ranked[i+1].Score != d.Score {
			curve = append(curve, t.point(d.Score, hits, i+1))
		}
	}
	return curve
}

// Best returns the point of the highest F1.
func (t *Tally) Best() Point {
	return slices.MaxFunc(append(t.Curve(), t.point(1, 0, 0)), func(a, b Point) int { return cmp.Compare(a.F1, b.F1) })
}

// AveragePrecision returns the area under the precision-recall curve, with
// each precision raised to the best at any greater recall, as in PASCAL VOC.
func (t *Tally) AveragePrecision() (area float64) {
	curve, precision := append([]Point{{}}, t.Curve()...), 0.0
	for i := len(curve) - 1; i > 0; i-- {
		precision = max(precision, curve[i].Precision)
		area += precision * (curve[i].Recall - curve[i-1].Recall)
	}
	return area
}

// Evaluation holds two runs of a detector over the same photos. The second has
// a low min_score, for the curve; the first is exactly what a user gets.
type Evaluation struct {
	MinScore       float64
	Reported, Wide Tally
}

// Figures is all that is reported of an evaluation.
type Figures struct {
	Photos int `json:"photos"`
	Fruit  int `json:"fruit"`
	Point
	// The papers' three rates. The first two are shares of the labelled fruit, and the third of the detections.
	CorrectRate       float64 `json:"correct_rate"`
	FalseNegativeRate float64 `json:"false_negative_rate"`
	FalsePositiveRate float64 `json:"false_positive_rate"`
	AveragePrecision  float64 `json:"average_precision"`
	Best              Point   `json:"best"`
}

// Figures returns the figures.
func (e *Evaluation) Figures() Figures {
	p, fruit := e.Reported.At(e.MinScore), len(e.Reported.Targets)
	return Figures{
		Photos: e.Reported.Photos, Fruit: fruit, Point: p,
		CorrectRate: p.Recall, FalseNegativeRate: ratio(p.Misses, fruit), FalsePositiveRate: ratio(p.FalseAlarms, p.Hits+p.FalseAlarms),
		AveragePrecision: e.Wide.AveragePrecision(), Best: e.Wide.Best(),
	}
}
