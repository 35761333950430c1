// Making data sets of pictures, which JavaScript decodes.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "boundary.h"
#include "common/error.h"
#include "objects.h"

namespace netling::bindings {
namespace {

/// A file's header may state any size.
PictureSize picture_size_of(const val& size) {
  const auto side = [&](const char* key) {
    return static_cast<int>(
        std::min<double>(std::numeric_limits<int>::max(), size[key].as<double>()));
  };
  return {side("width"), side("height")};
}

val check_size_of_picture(const val& size) {
  check_picture_size(picture_size_of(size));
  return val::undefined();
}

val frame_for(const val& sample, std::size_t count, const std::string& fit) {
  std::vector<PictureSize> sizes;
  for (const val& size : emscripten::vecFromJSArray<val>(sample)) {
    sizes.push_back(picture_size_of(size));
  }
  return to_js(frame_json(choose_frame(sizes, count, fit_named(fit))));
}

val begin_pictures(int id, const val& frame, std::size_t count, bool may_be_grey) {
  return hold(id, PictureCollector(frame_from(from_js(frame), code::bad_data), count, may_be_grey));
}

val add_picture(int id, std::size_t place, const val& picture) {
  std::vector<std::uint8_t> strip;
  const auto read = [&](int first, int count) {
    const val rows = picture.call<val>("rows", first, count);
    strip.resize(rows["length"].as<std::size_t>());
    copy_bytes(rows, std::as_writable_bytes(std::span(strip)));
    return std::span<const std::uint8_t>(strip);
  };
  collector_at(id).add(place, {picture_size_of(picture), picture["channels"].as<int>(), read});
  return val::undefined();
}

val hold_pictures(int id, const val& names) {
  const auto texts = [&](const char* key) {
    return emscripten::vecFromJSArray<std::string>(names[key]);
  };
  return hold(id, std::move(collector_at(id)).finish(texts("labels"), texts("files")));
}

}  // namespace

EMSCRIPTEN_BINDINGS(pictures) {
  expose<check_size_of_picture>("checkPictureSize");
  expose<frame_for>("chooseFrame");
  expose<begin_pictures>("beginPictures");
  expose<add_picture>("addPicture");
  expose<hold_pictures>("holdPictures");
}

}  // namespace netling::bindings
