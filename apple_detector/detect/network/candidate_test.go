package network

import (
	"testing"

	"orchard/apple_detector/settings"
)

func TestYoungFruitIsMarkedDownOnlyIfLargeAndDoubted(t *testing.T) {
	s := settings.Default().Detect
	s.Pipeline = settings.PipelineYoung
	for _, test := range []struct {
		radius, logit float64
		isFruit       bool
	}{{17, -1, true}, {60, -1, false}, {250, -1, false}, {60, 2, true}, {250, 2, true}} {
		var c candidate
		c.verdict.Radius, c.verdict.logit = test.radius, test.logit
		if odds := c.logOdds(&s); odds > 0 != test.isFruit {
			t.Errorf("%+v: the log odds are %.2f", test, odds)
		}
	}
}
