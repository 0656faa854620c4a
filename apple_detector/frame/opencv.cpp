#include <cstdio>
#include <cstring>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <stdexcept>

#include "codecs.h"

namespace {

// An exception that reached Go would end the process.
template <typename Work>
bool guarded(frame_reason *why, Work work) {
  try {
    work();
    return true;
  } catch (const cv::Exception &e) {
    std::snprintf(why->text, sizeof why->text, "OpenCV: %s", e.err.c_str());
  } catch (const std::exception &e) {
    std::snprintf(why->text, sizeof why->text, "%s", e.what());
  }
  return false;
}

}  // namespace

void frame_no_thread_pool(void) { cv::setNumThreads(0); }

bool frame_decode(const uint8_t *data, size_t size, int flags, uint8_t *out, size_t out_size, int *width,
                  frame_reason *why) {
  return guarded(why, [&] {
    const cv::Mat pixels = cv::imdecode(cv::_InputArray(data, static_cast<int>(size)), flags);
    if (pixels.empty()) throw std::runtime_error("it is damaged or cut short");
    if (pixels.total() * pixels.elemSize() != out_size) throw std::runtime_error("its pixels are not as its header says");
    std::memcpy(out, pixels.data, out_size);
    *width = pixels.cols;
  });
}

bool frame_convert(const uint8_t *data, int rows, int channels, size_t step, int code, uint8_t *bgr, int width,
                   int height, frame_reason *why) {
  return guarded(why, [&] {
    const cv::Mat from(rows, width, CV_8UC(channels), const_cast<uint8_t *>(data), step);
    const cv::Mat to(height, width, CV_8UC3, bgr);  // Being const, it cannot be reallocated.
    cv::cvtColor(from, to, code);
  });
}
