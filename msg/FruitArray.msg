# The image's own header.
std_msgs/Header header

# The frame of everything in metres: target_frame if that is set, else the image's.
# While TF does not reach target_frame it is the image's too, and each fruit says so.
string position_frame

# The fruit seen in this frame, and no other.
Fruit[] fruits
