# One fruit, seen in one frame.

# The whole fruit's circle, hidden part included, in input pixels with pixel
# centres at whole numbers. Measured on this frame alone, never smoothed.
float64 x
float64 y
float64 radius

# One standard deviation of each, in pixels. They grow as less of the rim is seen.
float64 x_stddev
float64 y_stddev
float64 radius_stddev

# How sure the detector is that this is a fruit, from 0 to 1.
float64 score

# The share of the circle's area that is in view, from 0 to 1.
float64 visible_fraction

# The fruit in front of this one, as indices into FruitArray.fruits.
uint32[] hidden_by

# Whether the circle reaches past the image's edge.
bool cut_by_frame

# The points of the fruit's own rim that were seen, in order around it.
# Where the rim is hidden there are none.
Pixel[] contour
