#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "common/json.h"
#include "data/examples.h"

namespace netling {

/// What becomes of a picture that has other proportions than the shape it is scaled to.
enum class Fit : std::uint8_t {
  crop,     ///< Its middle fills the shape.
  pad,      ///< All of it lies in the middle of the shape, on white.
  stretch,  ///< It takes the shape's proportions.
};

/// How pictures are brought to one shape as they are read.
struct Frame {
  Shape shape;
  Fit fit = Fit::crop;

  bool operator==(const Frame&) const = default;
};

struct PictureSize {
  int width = 0;
  int height = 0;

  bool operator==(const PictureSize&) const = default;
};

/// Pictures of one size up to this many pixels a side are never scaled unasked.
inline constexpr int small_picture_side = 64;

/// Whether rows of this shape are grey or colour pictures.
bool is_picture(Shape shape);

/// Refuses a picture that is empty or past the limits.
void check_picture_size(PictureSize size);

/// The frame, in colour, in which `count` pictures are kept. `sample` has the sizes of some.
Frame choose_frame(std::span<const PictureSize> sample, std::size_t count, Fit fit);

/// Reads `crop`, `pad` or `stretch`, refusing any other as the option `fit`.
Fit fit_named(std::string_view name);

/// `PictureFrame` of bindings/types.
Json frame_json(Frame frame);
/// Refuses anything else with `code`.
Frame frame_from(const Json& json, const char* code);

}  // namespace netling
