#include "data/pictures/collector.h"

#include <cstring>
#include <utility>

#include "common/error.h"
#include "common/limits.h"
#include "data/wording.h"

namespace netling {
namespace {

bool has_no_colour(std::span<const std::uint8_t> rgb) {
  for (std::size_t at = 0; at < rgb.size(); at += 3) {
    if (rgb[at] != rgb[at + 1] || rgb[at] != rgb[at + 2]) return false;
  }
  return true;
}

}  // namespace

PictureCollector::PictureCollector(Frame frame, std::size_t count, bool may_be_grey)
    : frame_(frame), is_grey_(may_be_grey && frame.shape.channels == 3) {
  check_limit(static_cast<double>(count) * frame.shape.size(), limits::working_bytes,
              "bytes of pixels");
  pixels_.resize(count * frame.shape.size());
  added_.resize(count);
}

void PictureCollector::add(std::size_t place, const PictureRows& picture) {
  check_picture_size(picture.size);
  const int channels = picture.channels;
  if (place >= added_.size() || (channels != 1 && channels != 3 && channels != 4)) {
    refuse(code::bad_argument,
           {"A picture needs a place among the ", added_.size(), ", and 1, 3 or 4 channels."});
  }
  const auto size = static_cast<std::size_t>(frame_.shape.size());
  const std::span<std::uint8_t> pixels = std::span(pixels_).subspan(place * size, size);
  scale_picture(picture, pixels, frame_);
  is_grey_ = is_grey_ && has_no_colour(pixels);
  added_[place] = true;
}

Dataset PictureCollector::finish(std::span<const std::string> labels,
                                 std::vector<std::string> files) && {
  const auto size = static_cast<std::size_t>(frame_.shape.size());
  std::size_t kept = 0;
  for (std::size_t place = 0; place < added_.size(); ++place) {
    if (!added_[place]) continue;
    if (kept != place) std::memcpy(&pixels_[kept * size], &pixels_[place * size], size);
    ++kept;
  }
  pixels_.resize(kept * size);
  if (is_grey_) {
    std::vector<std::uint8_t> grey(pixels_.size() / 3);
    for (std::size_t pixel = 0; pixel < grey.size(); ++pixel) grey[pixel] = pixels_[3 * pixel];
    pixels_ = std::move(grey);
    frame_.shape.channels = 1;
  }
  const Shape shape = frame_.shape;
  const std::vector<int> sizes{shape.height, shape.width, shape.channels};
  return from_pictures(std::move(pixels_), sizes, labels, std::move(files), frame_.fit);
}

}  // namespace netling
