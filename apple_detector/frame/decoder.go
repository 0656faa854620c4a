package frame

import "slices"

// Decoder turns files and camera frames into pictures, reusing its buffers. A
// picture is valid until the next call, and may share the bytes that were passed
// in. The zero Decoder is ready; it is not safe for concurrent use.
type Decoder struct {
	file    []byte // A photo's bytes.
	stored  []byte // Pixels as a file stores them: a mosaic, or not yet upright.
	interim []byte // Samples cut to 8 bits, or with red and blue put right.
	picture []byte
}

// resize returns n bytes of the buffer, with whatever they held.
func resize(buffer *[]byte, n int) []byte {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	return *buffer
}

// ImageIn returns a picture to fill in a buffer, which it grows if it must.
func ImageIn(buffer *[]byte, width, height int) Image {
	return Image{resize(buffer, 3*width*height), width, height, 3 * width}
}
