package network

import (
	"math"

	"orchard/apple_detector/detect/rim"
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/settings"
	"orchard/apple_detector/vision/pyramid"
)

// candidate is a proposal on its way to becoming a fruit.
type candidate struct {
	proposal proposal
	verdict  verdict
	fruit    fruit.Fruit // Zero unless it scored well enough to be measured.
}

// logOdds joins the two networks' opinions, which err in different places, and what the pipeline knows of its fruit.
func (c *candidate) logOdds(s *settings.Detect) float64 {
	odds := c.proposal.logit + s.Network.ExaminerWeight*c.verdict.logit
	if s.Pipeline == settings.PipelineYoung {
		// Only shape tells green fruit from leaves: the networks are less sure of it, and need more pixels.
		const allowance = 0.55
		clearRadius := 1.6 * min(s.MinRadius, leastRadius)
		return odds + allowance + s.Network.SmallPenalty*min(0, math.Log(c.verdict.Radius/clearRadius))
	}
	const ripest, greenest = -0.02, 0.06 // The greenness between which ripe fruit gives way to leaves.
	return odds - s.Network.GreenPenalty*max(0, min(1, (c.verdict.greenness-ripest)/(greenest-ripest)))
}

// worker holds what one thread needs to turn proposals into fruit.
type worker struct {
	examiner examiner
	measurer rim.Measurer
}

// judge examines at most batchSize candidates, and measures those that score well enough.
func (w *worker) judge(candidates []candidate, picture *pyramid.Pyramid, s *settings.Detect) error {
	if err := w.examine(candidates, picture, s); err != nil {
		return err
	}
	for i := range candidates {
		c := &candidates[i]
		if score := sigmoid(c.logOdds(s)); score > 0 && score >= s.MinScore {
			c.fruit = w.measurer.Measure(picture, &c.verdict.Guess, s.Network.FitRounds)
			c.fruit.Score = score
		}
	}
	return nil
}

// examine looks at each candidate, and then again from the circle that the looks so far
// gave, so that where the proposal happened to fall is forgotten.
func (w *worker) examine(candidates []candidate, picture *pyramid.Pyramid, s *settings.Detect) error {
	const (
		hopeless = 0.7  // Log odds below min_score that another look seldom makes up.
		settled  = 0.05 // In radii.
	)
	open, circles := make([]*candidate, 0, batchSize), make([]geom.Circle, 0, batchSize)
	for i := range candidates {
		open, circles = append(open, &candidates[i]), append(circles, candidates[i].proposal.Circle)
	}
	for look := 0; look < s.Network.Looks && len(open) > 0; look++ {
		verdicts, err := w.examiner.look(picture, circles, look%2 == 1)
		if err != nil {
			return err
		}
		looked := open
		open, circles = open[:0], circles[:0]
		for i, c := range looked {
			v, moved := &verdicts[i], math.Inf(1)
			if look == 0 {
				c.verdict = *v
			} else {
				moved = c.verdict.Distance(v.X, v.Y) + math.Abs(c.verdict.Radius-v.Radius)
				c.verdict.join(v)
			}
			if moved > settled*v.Radius && sigmoid(c.logOdds(s)+hopeless) > s.MinScore {
				open, circles = append(open, c), append(circles, c.verdict.Circle)
			}
		}
	}
	return nil
}
