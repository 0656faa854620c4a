# A position in the input image: x to the right, y down, pixel centres at whole numbers.
float32 x
float32 y
