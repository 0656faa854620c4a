// Calls into libjpeg and OpenCV that survive any input. Each returns false,
// with the reason in why, where the library would have ended the process.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  char text[256];
} frame_reason;

typedef struct {
  int width, height, channels;
  size_t exif_start, exif_size;  // Where the EXIF block lies in the data, if there is one.
} frame_jpeg_header;

// Makes OpenCV work on the calling thread alone.
void frame_no_thread_pool(void);

// Reads a JPEG's header and, unless bgr is NULL, its pixels.
bool frame_jpeg(const uint8_t *data, size_t size, frame_jpeg_header *header, uint8_t *bgr, frame_reason *why);

// Decodes by cv::imdecode into out, which the pixels must fill exactly.
bool frame_decode(const uint8_t *data, size_t size, int flags, uint8_t *out, size_t out_size, int *width,
                  frame_reason *why);

// Converts 8-bit pixels by cv::cvtColor into width x height BGR ones.
bool frame_convert(const uint8_t *data, int rows, int channels, size_t step, int code, uint8_t *bgr, int width,
                   int height, frame_reason *why);

#ifdef __cplusplus
}
#endif
