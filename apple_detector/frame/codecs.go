package frame

// #cgo pkg-config: opencv4 libjpeg
// #cgo CXXFLAGS: -std=c++17
// #include "codecs.h"
import "C"

import (
	"errors"
	"unsafe"

	"gocv.io/x/gocv"
)

// OpenCV's own pool would take every core, whatever the setting "threads" says, and spin between its short jobs.
func init() { C.frame_no_thread_pool() }

type jpegHeader struct {
	width, height, channels int
	exif                    []byte
}

// readJPEG reads a JPEG's header and, unless bgr is nil, its pixels.
func readJPEG(data, bgr []byte) (jpegHeader, error) {
	var (
		h   C.frame_jpeg_header
		why C.frame_reason
	)
	if !C.frame_jpeg(first(data), C.size_t(len(data)), &h, first(bgr), &why) {
		return jpegHeader{}, failure(&why)
	}
	return jpegHeader{int(h.width), int(h.height), int(h.channels), data[h.exif_start:][:h.exif_size]}, nil
}

// imdecode fills out, whose size the file's header gave. It returns the width,
// which is the header's height if OpenCV has turned the picture upright.
func imdecode(data []byte, flags gocv.IMReadFlag, out []byte) (int, error) {
	var (
		width C.int
		why   C.frame_reason
	)
	if !C.frame_decode(first(data), C.size_t(len(data)), C.int(flags), first(out), C.size_t(len(out)), &width, &why) {
		return 0, failure(&why)
	}
	return int(width), nil
}

// cvtColor fills to, which has no padding, from rows of the same width.
func cvtColor(data []byte, rows, channels, step int, code gocv.ColorConversionCode, to Image) error {
	var why C.frame_reason
	if !C.frame_convert(first(data), C.int(rows), C.int(channels), C.size_t(step), C.int(code),
		first(to.Pix), C.int(to.Width), C.int(to.Height), &why) {
		return failure(&why)
	}
	return nil
}

func first(data []byte) *C.uint8_t {
	return (*C.uint8_t)(unsafe.SliceData(data))
}

func failure(why *C.frame_reason) error {
	return errors.New(C.GoString(&why.text[0]))
}
