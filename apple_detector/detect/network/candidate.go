package network

import (
	"math"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/settings"
)

// candidate is a proposal on its way to becoming a fruit.
type candidate struct {
	proposal proposal
	looks    int
	verdict  verdict
	fruit    fruit.Fruit // Zero unless it scored well enough to be measured.
}

// logOdds joins the two networks' opinions, which err in different places, and what the pipeline knows of its fruit.
func (c *candidate) logOdds(s *settings.Detect) float64 {
	odds := c.proposal.logit + s.Network.ExaminerWeight*c.verdict.logit
	if s.Pipeline == settings.PipelineYoung {
		// Only shape tells green fruit from leaves. The networks are less sure of it, and need more pixels.
		// But given plenty, the examiner is sure of a fruit, and what it still doubts is a round leaf.
		const allowance, sure = 0.7, 1
		clearRadius := 1.6 * min(s.MinRadius, leastRadius)
		small := max(0, math.Log(clearRadius/c.verdict.Radius))
		large := ramp(math.Log(c.verdict.Radius), math.Log(18), math.Log(36))
		return odds + allowance - s.Network.SmallPenalty*small - s.Network.LeafPenalty*large*max(0, sure-c.verdict.logit)
	}
	const ripest, greenest = -0.02, 0.06 // The greenness between which ripe fruit gives way to leaves.
	return odds - s.Network.GreenPenalty*ramp(c.verdict.greenness, ripest, greenest)
}

// ramp rises from 0 to 1 as x goes from low to high.
func ramp(x, low, high float64) float64 { return max(0, min(1, (x-low)/(high-low))) }

// glance returns the candidate's next look: at its proposal, and then at the circle that the looks
// so far gave, so that where the proposal happened to fall is forgotten.
func (c *candidate) glance() glance {
	if c.looks == 0 {
		return glance{Circle: c.proposal.Circle}
	}
	return glance{c.verdict.Circle, c.looks%2 == 1}
}

// hear takes in a verdict, and reports whether another look would be worth its time.
func (c *candidate) hear(v *verdict, s *settings.Detect) (undecided bool) {
	const (
		hopeless = 0.7  // Log odds below min_score that another look seldom makes up.
		settled  = 0.09 // In radii.
	)
	if c.looks++; c.looks == 1 {
		c.verdict, undecided = *v, true
	} else {
		undecided = c.verdict.Distance(v.X, v.Y)+math.Abs(c.verdict.Radius-v.Radius) > settled*v.Radius
		c.verdict.join(v)
	}
	return undecided && c.looks < s.Network.Looks && sigmoid(c.logOdds(s)+hopeless) > s.MinScore
}
