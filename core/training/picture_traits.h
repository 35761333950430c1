#pragma once

#include <cstdint>
#include <span>

#include "data/examples.h"
#include "ops/augment.h"

namespace netling {

/// Which changes to a set of pictures leave their classes as they are.
struct PictureTraits {
  /// Neighbouring pixels are alike, as they are not on a game's board or in a table of counts.
  bool are_smooth = false;
  /// They are strokes on a blank ground, which hands draw at any size and slant.
  bool are_drawings = false;
  /// Pictures that are alike pixel by pixel are often of different classes, as photos are.
  bool vary_in_place = false;
  /// The largest changes that the defaults may make. It lacks each that carries pictures into
  /// another class, as a flip does arrows and a turn does dials.
  ops::Augmentation harmless{};
};

/// Looks at a sample of `rows`. `classes` has one for each row of `pictures`, or none for
/// regression.
PictureTraits find_picture_traits(const Examples& pictures, std::span<const std::int32_t> classes,
                                  std::span<const Row> rows);

}  // namespace netling
