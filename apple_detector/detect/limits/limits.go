// Package limits applies min_radius and max_radius, for every detector alike.
package limits

import (
	"math"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/settings"
)

// Admit says whether a measured fruit is of a wanted size. One right at a limit measures
// beyond it half of the time, so if it is sharply measured it is admitted, with the limit for
// its radius and the difference added to its uncertainty. A rough circle there is mostly clutter.
func Admit(f *fruit.Fruit, s *settings.Detect) bool {
	radius := max(s.MinRadius, min(s.MaxRadius, f.Radius))
	beyond, slack := math.Abs(radius-f.Radius), max(0.5, 0.02*radius)
	if wanted := beyond == 0 || beyond <= slack && f.RadiusStddev <= slack; !wanted { // NaN is not.
		return false
	}
	f.Radius, f.RadiusStddev = radius, math.Hypot(f.RadiusStddev, beyond)
	return true
}
