package evaluate

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"orchard/apple_detector/frame"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/labels"
)

func found(x, y, radius, score float64) fruit.Fruit {
	return fruit.Fruit{Circle: geom.Circle{X: x, Y: y, Radius: radius}, Score: score}
}

func box(left, top, right, bottom float64) labels.Label {
	return labels.Label{Box: labels.Box{Left: left, Top: top, Right: right, Bottom: bottom}}
}

func TestMatching(t *testing.T) {
	square, crowd := box(30, 30, 70, 70), box(0, 0, 100, 100)
	crowd.Crowd = true
	for name, c := range map[string]struct {
		fruits []fruit.Fruit
		labels []labels.Label
		want   [3]int // Hits, false alarms and misses.
	}{
		"IoU 0.3025":           {[]fruit.Fruit{found(50, 50, 11, 1)}, []labels.Label{square}, [3]int{1, 0, 0}},
		"IoU 0.297":            {[]fruit.Fruit{found(50, 50, 10.9, 1)}, []labels.Label{square}, [3]int{0, 1, 1}},
		"a double":             {[]fruit.Fruit{found(50, 50, 20, 1), found(52, 50, 20, 1)}, []labels.Label{square}, [3]int{1, 1, 0}},
		"clipped to the frame": {[]fruit.Fruit{found(0, 0, 30, 1)}, []labels.Label{box(0, 0, 30, 30)}, [3]int{1, 0, 0}},
		"slivers":              {[]fruit.Fruit{found(50, 50, 20, 1)}, []labels.Label{box(30, 30, 48, 70), box(0, 0, 11, 11)}, [3]int{}},
		"a crowd":              {[]fruit.Fruit{found(50, 50, 20, 1), found(20, 20, 9, 1), found(150, 50, 9, 1)}, []labels.Label{crowd, square}, [3]int{1, 1, 0}},
		// The better score takes the box that the other needed.
		"best score first": {
			[]fruit.Fruit{found(40, 50, 20, 0.6), found(55, 50, 20, 0.9)}, []labels.Label{square, box(45, 30, 85, 70)}, [3]int{1, 1, 1},
		},
	} {
		var tally Tally
		tally.Add("", 200, 100, c.fruits, c.labels)
		if p := tally.At(0); [3]int{p.Hits, p.FalseAlarms, p.Misses} != c.want {
			t.Errorf("%s: got %+v, want %v", name, p, c.want)
		}
	}
}

// example has five fruit, and in order of score a hit, a false alarm, two hits and a false alarm.
func example(source string) *Evaluation {
	all := []labels.Label{box(0, 0, 20, 20), box(30, 0, 50, 20), box(60, 0, 80, 20), box(90, 0, 110, 20), box(120, 0, 140, 20)}
	fruits := []fruit.Fruit{found(10, 10, 10, 0.9), found(10, 70, 10, 0.8), found(40, 10, 10, 0.7), found(70, 10, 10, 0.4), found(70, 70, 10, 0.2)}
	e := &Evaluation{MinScore: 0.5}
	e.Reported.Add(source, 200, 100, fruits[:3], all)
	e.Wide.Add(source, 200, 100, fruits, all)
	return e
}

func TestFigures(t *testing.T) {
	f := example("").Figures()
	for name, c := range map[string][2]float64{
		"precision": {f.Precision, 2.0 / 3}, "recall": {f.Recall, 0.4}, "F1": {f.F1, 0.5},
		"correct": {f.CorrectRate, 0.4}, "false negatives": {f.FalseNegativeRate, 0.6}, "false positives": {f.FalsePositiveRate, 1.0 / 3},
		"average precision": {f.AveragePrecision, (1 + 0.75 + 0.75) / 5}, "best F1": {f.Best.F1, 6.0 / 9}, "best score": {f.Best.Score, 0.4},
	} {
		if !(math.Abs(c[0]-c[1]) < 1e-12) {
			t.Errorf("%s: got %g, want %g", name, c[0], c[1])
		}
	}
}

func TestNoThresholdFallsBetweenEqualScores(t *testing.T) {
	var tally Tally
	tally.Add("", 200, 100, []fruit.Fruit{found(10, 10, 10, 0.7), found(90, 70, 10, 0.7)}, []labels.Label{box(0, 0, 20, 20)})
	if curve := tally.Curve(); len(curve) != 1 || curve[0].Precision != 0.5 {
		t.Errorf("got %+v", curve)
	}
}

func TestNothingGivesZeros(t *testing.T) {
	if f := new(Evaluation).Figures(); f != (Figures{Best: Point{Score: 1}}) {
		t.Errorf("got %+v", f)
	}
}

func TestPage(t *testing.T) {
	const hostile = `"><script>alert(1)`
	source := filepath.Join(t.TempDir(), hostile+".png")
	if err := frame.WritePhoto(source, frame.NewImage(200, 100)); err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := example(source).WritePage(&page, hostile, []string{hostile}); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]int{
		"<script": 0, "ZgotmplZ": 0, "://": 0, " href=": 4, ` href="data:image/jpeg;base64,`: 4,
		"<b>not found": 2, "<b>score 0.40": 1, "<b>score 0.80": 1, "0.200,1.000 0.200,0.500 0.400,0.667": 1,
	} {
		if got := strings.Count(page.String(), text); got != want {
			t.Errorf("%q occurs %d times, want %d", text, got, want)
		}
	}
}
