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

# The mean colour of the part in view, from 0 to 1. Alpha is 1, or 0 if none of it is.
std_msgs/ColorRGBA colour

# The same fruit keeps its id from frame to frame, and a running node never gives
# that id to another. It is 0 when the fruit is not tracked, as in a photo.
uint64 id

# Where the fruit stands in a pick.
string state
string STATE_UNTRACKED="untracked"
# Seen in too few frames to be trusted.
string STATE_TENTATIVE="tentative"
string STATE_CONFIRMED="confirmed"
string STATE_RESERVED="reserved"
# Attached to the robot in MoveIt's scene.
string STATE_HELD="held"
string STATE_PICKED="picked"
string STATE_FAILED="failed"

# The fruit's centre, not its surface, in metres in FruitArray.position_frame.
# Empty when unknown. It may be fused over frames, as may the diameter.
geometry_msgs/Point[<=1] position

# How the position was found, or why there is none. Only the first three have one.
string position_status
string POSITION_MEASURED="measured"
# Its range is a guess from locate.stated_diameter.
string POSITION_STATED_DIAMETER="stated_diameter"
# In the camera's frame: TF did not reach target_frame.
string POSITION_UNTRANSFORMED="untransformed"
# No camera_info that fits the image.
string POSITION_NO_CALIBRATION="no_calibration"
# No depth image for this stamp.
string POSITION_NO_DEPTH="no_depth"
string POSITION_DEPTH_NOT_ALIGNED="depth_not_aligned"
# Holes, or only other things' depth.
string POSITION_NO_DEPTH_ON_FRUIT="no_depth_on_fruit"
# No fruit has that size; check the depth's unit.
string POSITION_IMPLAUSIBLE="implausible"

# In metres; 0 when there is no position.
float64 diameter

# Of (x, y, z, diameter): 4 x 4, row-major, in square metres. Empty when there is no position.
float64[<=16] covariance

# Fruit that hang together share a number, from 1, in this frame only. 0 when unknown.
uint32 cluster

# 1 for the largest of its cluster; 0 when unknown. Fruit whose sizes cannot be
# told apart share a rank, and are marked as tied.
uint32 size_rank
bool size_tied

# The fruit that touch this one, as indices into FruitArray.fruits.
uint32[] touching

# 1 for the fruit to pick first. 0 when it is held back, and then held_back says why.
# Fruit with a clear approach comes first; check approach_status before moving.
uint32 pick_order
string held_back
# None that is measured and in the frame asked for.
string HELD_BACK_NO_POSITION="no_position"
# Tentative, reserved, held, picked or failed.
string HELD_BACK_STATE="state"
string HELD_BACK_RANGE="range"
string HELD_BACK_WORKSPACE="workspace"
string HELD_BACK_DIAMETER="diameter"
string HELD_BACK_COLOUR="colour"
string HELD_BACK_UNCERTAIN="uncertain"
# Too little is in view, or it is behind a fruit that is held back.
string HELD_BACK_HIDDEN="hidden"
# Every approach is blocked.
string HELD_BACK_APPROACH="approach"

# Whether a corridor of the gripper's width leads to the fruit.
string approach_status
string APPROACH_CLEAR="clear"
string APPROACH_BLOCKED="blocked"
# Depth does not show that it is free.
string APPROACH_UNKNOWN="unknown"
# The fruit has no position, or is outside the limits.
string APPROACH_UNCHECKED="unchecked"

# All three are empty unless the approach is clear. The direction is a unit vector
# towards the fruit. The poses are of the point between the fingers, with z along
# that direction and y as near as can be to the image's down.
geometry_msgs/Vector3[<=1] approach
geometry_msgs/Pose[<=1] pre_grasp
geometry_msgs/Pose[<=1] grasp
