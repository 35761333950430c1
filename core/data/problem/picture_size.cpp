#include <algorithm>
#include <array>
#include <cmath>

#include "common/error.h"
#include "common/limits.h"
#include "data/json_fields.h"
#include "data/pictures/derived.h"
#include "data/problem/state.h"

namespace netling {
namespace {

/// What a network from scratch reads of a square picture.
constexpr double usual_side = 32;

/// As many pixels as the usual square has, in the pictures' own proportions.
Shape usual_picture_shape(Shape kept) {
  if (std::max(kept.height, kept.width) <= small_picture_side) return kept;
  const double scale = std::min(usual_side / std::sqrt(kept.pixels()), 1.0);
  const auto scaled = [&](int side) {
    return std::max(static_cast<int>(std::lround(side * scale)), 1);
  };
  return Shape::image(scaled(kept.height), scaled(kept.width), kept.channels);
}

Shape stated_picture_shape(const Json& size, const Dataset& data) {
  if (!has_pictures(data)) {
    refuse_at(code::bad_recipe, {"pictureSize"},
              {"is for pictures, and for grey or colour images of bytes."}, {"Leave it out."});
  }
  const auto side = [&](int axis) { return (size.is_array() ? size[axis] : size).get<int>(); };
  const Shape shape = Shape::image(side(0), side(1), data.inputs().shape.channels);
  if (static_cast<double>(data.rows()) * shape.size() > limits::working_bytes) {
    refuse_at(code::over_limit, {"pictureSize"},
              {counted(data.rows(), "picture"), " of this size take more than the limit of ",
               limits::working_bytes >> 20, " MB."},
              {"Make it smaller."});
  }
  return shape;
}

}  // namespace

void choose_picture_size(Problem::State& state, const Json& recipe, bool has_base) {
  const Json* stated = field(recipe, "pictureSize");
  const Shape kept = state.data.inputs().shape;
  state.array_shape = kept;
  const bool is_of_files =
      state.data.origin() == Dataset::Origin::pictures && has_pictures(state.data);
  // A base scales each picture to its own size.
  if (has_base || (stated == nullptr && !is_of_files)) return;

  const Shape shape =
      stated != nullptr ? stated_picture_shape(*stated, state.data) : usual_picture_shape(kept);
  state.array_shape = shape;
  if (shape.height == shape.width) {
    put_number(state.settings, "pictureSize", shape.width);
  } else {
    put_numbers(state.settings, "pictureSize", std::array{1.0 * shape.height, 1.0 * shape.width});
  }
  if (shape.height > kept.height || shape.width > kept.width) {
    add_note(state.notes, {"The pictures have ", kept.width, " × ", kept.height,
                           " pixels, so a larger pictureSize shows no more of them."});
  }
}

}  // namespace netling
