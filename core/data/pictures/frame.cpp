#include "data/pictures/frame.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "common/error.h"
#include "common/limits.h"
#include "data/json_fields.h"
#include "data/store.h"

namespace netling {
namespace {

constexpr std::array<std::string_view, 3> fit_names{"crop", "pad", "stretch"};

/// What pretrained networks read.
constexpr double largest_kept_side = 224;
constexpr double smallest_kept_side = 32;
/// For all of a data set's pictures. It holds 5,300 of the largest side.
constexpr double kept_bytes = 800e6;

/// Width over height. Only strips, such as written words, would lose too much to a square.
double kept_proportions(std::span<const PictureSize> sample) {
  std::vector<double> ratios;
  ratios.reserve(sample.size());
  for (const auto [width, height] : sample) ratios.push_back(static_cast<double>(width) / height);
  std::ranges::sort(ratios);
  const double median = ratios[ratios.size() / 2];
  const bool are_strips = (median >= 2.25 && ratios.front() > 1) ||  // past any phone's screen
                          (1 / median >= 2.25 && ratios.back() < 1);
  return are_strips ? std::clamp(median, 1.0 / 16, 16.0) : 1;
}

}  // namespace

bool is_picture(Shape shape) {
  return shape.is_image && (shape.channels == 1 || shape.channels == 3);
}

void check_picture_size(PictureSize size) {
  if (size.width < 1 || size.height < 1) refuse(code::bad_data, {"A picture has no pixels."});
  if (static_cast<double>(size.width) * size.height <= limits::picture_pixels &&
      std::max(size.width, size.height) <= limits::picture_side) {
    return;
  }
  refuse(code::over_limit,
         {"The limit for a picture is ", limits::picture_pixels, " pixels, and ",
          limits::picture_side, " along a side."},
         {"Save it smaller."});
}

Frame choose_frame(std::span<const PictureSize> sample, std::size_t count, Fit fit) {
  const auto frame = [&](double height, double width) {
    return Frame{Shape::image(static_cast<int>(std::lround(height)),
                              static_cast<int>(std::lround(width)), 3),
                 fit};
  };
  if (sample.empty()) return frame(smallest_kept_side, smallest_kept_side);
  const double most_side =
      std::clamp(std::floor(std::sqrt(kept_bytes / 3 / static_cast<double>(count))),
                 smallest_kept_side, fit == Fit::stretch ? smallest_kept_side : largest_kept_side);

  const auto [width, height] = sample[0];
  if (std::ranges::count(sample, sample[0]) == std::ssize(sample) &&
      std::max(width, height) <= std::max<double>(most_side, small_picture_side)) {
    return frame(height, width);
  }
  if (fit == Fit::stretch) return frame(most_side, most_side);

  // The side of a square with as many pixels as the finest picture has in the frame.
  const double root = std::sqrt(kept_proportions(sample));
  double side = smallest_kept_side;
  for (const PictureSize size : sample) {
    const auto [inside, around] = std::minmax({size.width / root, size.height * root});
    side = std::max(side, fit == Fit::crop ? inside : around);
  }
  side = std::min(side, most_side);
  return frame(side / root, side * root);
}

Fit fit_named(std::string_view name) {
  const auto place = std::ranges::find(fit_names, name) - fit_names.begin();
  if (place == std::ssize(fit_names)) {
    refuse_at(code::bad_argument, {"options.fit"}, {"there is no fit ", in_quotes(name), "."},
              {R"(Use "crop", "pad" or "stretch".)"});
  }
  return static_cast<Fit>(place);
}

Json frame_json(Frame frame) {
  Json json;
  put(json, "shape", shape_json(frame.shape));
  put_text(json, "fit", fit_names.at(static_cast<std::size_t>(frame.fit)));
  return json;
}

Frame frame_from(const Json& json, const char* code) {
  static constexpr std::string_view schema = R"({"type":"object","required":["shape","fit"],
"properties":{"fit":{"enum":["crop","pad","stretch"]},"shape":{"type":"array","minItems":3,
"maxItems":3,"items":{"type":"integer","minimum":1,"maximum":30000000}}}})";
  const Json checked = resolve_as(code, json, schema, "picture");
  std::vector<int> sizes;
  for (const Json& size : list_at(checked, "shape")) sizes.push_back(size.get<int>());
  const Shape shape = shape_of(sizes, code);
  if (!is_picture(shape)) {
    refuse(code, {"A picture has 1 or 3 channels, but the model reads ", shape.channels, "."});
  }
  return {shape, fit_named(text_at(checked, "fit"))};
}

}  // namespace netling
