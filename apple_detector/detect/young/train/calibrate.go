package train

import (
	"errors"
	"math"

	"orchard/apple_detector/detect/young"
	"orchard/apple_detector/evaluate"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/labels"
)

// judged is a held-out view and its candidates' decision values.
type judged struct {
	View
	candidates []young.Candidate
}

// calibrate weighs the two SVMs and centres the score for the best F1 on photos that they have not seen.
func (t *trainer) calibrate(model *young.Model, heldOut []labels.Photo) (f1 float64, err error) {
	verifier := young.NewVerifier(model)
	var screened, unscreened []judged
	err = t.look("calibrating", sourcesOf(heldOut), false, func(v View) {
		judge := func(colourCheck bool) judged {
			s := t.Settings.Young
			s.ColourCheck = colourCheck
			return judged{v, verifier.Judge(nil, &t.proposer.Pyramid, v.Peaks, s)}
		}
		screened, unscreened = append(screened, judge(true)), append(unscreened, judge(false))
	})
	if err != nil {
		return 0, err
	}
	const steepness = 3 // A decision one margin past the threshold scores 0.95.
	model.ShapeOnly, _ = centre(young.Calibration{Shape: steepness}, unscreened)
	for _, share := range []float32{0.5, 0.4, 0.6, 0.3, 0.7} {
		if both, best := centre(young.Calibration{Shape: steepness * (1 - share), Colour: steepness * share}, screened); best > f1 {
			model.Both, f1 = both, best
		}
	}
	if f1 == 0 {
		return 0, errors.New("the model finds none of the fruit in the sixth of the photos that was held out; label more photos")
	}
	return f1, nil
}

// centre returns c with the offset that puts the best F1 at a score of 0.5, and that F1.
func centre(c young.Calibration, views []judged) (young.Calibration, float64) {
	var tally evaluate.Tally
	for _, v := range views {
		var scored []young.Candidate
		for _, candidate := range v.candidates {
			const hopeless = 0.02
			if candidate.Score = c.Score(candidate.Shape, candidate.Colour); candidate.Score > hopeless {
				scored = append(scored, candidate)
			}
		}
		var fruits []fruit.Fruit
		for _, candidate := range young.Distinct(scored) {
			fruits = append(fruits, fruit.Fruit{Circle: candidate.Circle, Score: candidate.Score})
		}
		tally.Add("", v.Width, v.Height, fruits, v.Labels)
	}
	best := tally.Best()
	if best.F1 > 0 {
		score := min(best.Score, 0.999)
		c.Offset = float32(math.Log((1-score)/score)) + 0.01 // The last fruit counted must pass.
	}
	return c, best.F1
}
