package network

import (
	"math"

	"orchard/apple_detector/settings"
	"orchard/apple_detector/vision/pyramid"
)

// judge examines candidates, so many at a time, and measures those that score well enough.
func (w *worker) judge(waiting *queue[candidate], batch int, picture *pyramid.Pyramid, s *settings.Detect) error {
	open, glances := make([]*candidate, 0, batchSize), make([]glance, 0, batchSize)
	for {
		for len(open) < batch {
			c := waiting.next()
			if c == nil {
				break
			}
			open = append(open, c)
		}
		if len(open) == 0 {
			return nil
		}
		glances = glances[:0]
		for _, c := range open {
			glances = append(glances, c.glance())
		}
		verdicts, err := w.examiner.look(picture, glances)
		if err != nil {
			return err
		}
		looked := open
		open = open[:0]
		for i, c := range looked {
			if c.hear(&verdicts[i], s) {
				open = append(open, c)
			} else if err := w.conclude(c, picture, s); err != nil {
				return err
			}
		}
	}
}

// conclude scores an examined candidate, and measures it if it scores well enough.
func (w *worker) conclude(c *candidate, picture *pyramid.Pyramid, s *settings.Detect) error {
	// The proposer's logit wavers with where a fruit falls among its cells, so a close call would flicker.
	if math.Abs(c.logOdds(s)) < s.Network.CloseCall {
		logit, err := w.proposer.again(c.proposal.level, c.verdict.Circle)
		if err != nil {
			return err
		}
		c.proposal.logit = (c.proposal.logit + logit) / 2
	}
	if score := sigmoid(c.logOdds(s)); score > 0 && score >= s.MinScore {
		c.fruit = w.measurer.Measure(picture, &c.verdict.Guess, s.Network.FitRounds)
		c.fruit.Score = score
	}
	return nil
}
