# The image's own header.
std_msgs/Header header

# The frame of everything in metres: target_frame if that is set, else the image's.
string position_frame

# The fruit seen in this frame, and no other.
Fruit[] fruits
