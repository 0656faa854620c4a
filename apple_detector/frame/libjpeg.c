// JPEG goes to libjpeg directly, as OpenCV would send it, because OpenCV
// ignores the warnings that tell of lost data and returns a half-grey picture.
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#include "codecs.h"

// Each scan costs a pass over the picture. Encoders write about ten.
enum { max_scans = 100 };

typedef struct {
  struct jpeg_error_mgr manager;
  jmp_buf exit;
  frame_reason *why;
} trap;

static void fail(j_common_ptr jpeg) {
  trap *t = (trap *)jpeg->err;
  t->manager.format_message(jpeg, t->why->text);
  longjmp(t->exit, 1);
}

static void fail_if_data_is_lost(j_common_ptr jpeg, int level) {
  (void)level;
  switch (jpeg->err->msg_code) {
    case JWRN_JPEG_EOF:
    case JWRN_HIT_MARKER:
    case JWRN_MUST_RESYNC:
    case JWRN_HUFF_BAD_CODE:
    case JWRN_BOGUS_PROGRESSION:
      fail(jpeg);
  }
}

static void limit_scans(j_common_ptr jpeg) {
  if (((j_decompress_ptr)jpeg)->input_scan_number > max_scans) {
    trap *t = (trap *)jpeg->err;
    snprintf(t->why->text, sizeof t->why->text, "it has more than %d scans", max_scans);
    longjmp(t->exit, 1);
  }
}

// Notes where the first EXIF block lies, and steps over the segment.
static boolean find_exif(j_decompress_ptr jpeg) {
  frame_jpeg_header *header = jpeg->client_data;
  const uint8_t *segment = jpeg->src->next_input_byte;
  const size_t left = jpeg->src->bytes_in_buffer;
  const size_t size = left < 2 ? 0 : (size_t)segment[0] << 8 | segment[1];
  if (size < 2 || size > left) ERREXIT(jpeg, JERR_BAD_LENGTH);
  if (header->exif_size == 0 && size > 8 && memcmp(segment + 2, "Exif\0", 6) == 0) {
    header->exif_start -= left - 8;  // It held the data's size.
    header->exif_size = size - 8;
  }
  jpeg->src->skip_input_data(jpeg, (long)size);
  return TRUE;
}

static void read_pixels(j_decompress_ptr jpeg, uint8_t *bgr) {
  const bool inks = jpeg->num_components == 4;
  const size_t width = jpeg->image_width;
  jpeg->out_color_space = inks ? JCS_CMYK : JCS_EXT_BGR;
  jpeg_start_decompress(jpeg);
  JSAMPROW cmyk = inks ? jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * width, 1)[0] : NULL;
  while (jpeg->output_scanline < jpeg->output_height) {
    JSAMPROW row = bgr + 3 * width * jpeg->output_scanline;
    jpeg_read_scanlines(jpeg, inks ? &cmyk : &row, 1);
    for (size_t x = 0; inks && x < width; x++) {  // Inks are stored inverted.
      for (int c = 0; c < 3; c++) row[3 * x + c] = cmyk[4 * x + 2 - c] * cmyk[4 * x + 3] / 255;
    }
  }
}

bool frame_jpeg(const uint8_t *data, size_t size, frame_jpeg_header *header, uint8_t *bgr, frame_reason *why) {
  trap t = {.why = why};
  struct jpeg_progress_mgr progress = {.progress_monitor = limit_scans};
  struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&t.manager), .client_data = header};
  t.manager.error_exit = fail;
  t.manager.emit_message = fail_if_data_is_lost;
  if (setjmp(t.exit)) {
    jpeg_destroy_decompress(&jpeg);
    return false;
  }
  *header = (frame_jpeg_header){.exif_start = size};
  jpeg_create_decompress(&jpeg);
  jpeg.progress = &progress;
  jpeg_mem_src(&jpeg, data, size);
  jpeg_set_marker_processor(&jpeg, JPEG_APP0 + 1, find_exif);
  jpeg_read_header(&jpeg, TRUE);
  header->width = jpeg.image_width;
  header->height = jpeg.image_height;
  header->channels = jpeg.num_components;
  if (bgr) read_pixels(&jpeg, bgr);
  jpeg_destroy_decompress(&jpeg);
  return true;
}
