#pragma once

#include <cstdint>
#include <span>

#include "data/examples.h"

namespace netling {

/// Which changes to a set of pictures leave their classes as they are.
struct PictureTraits {
  /// Neighbouring pixels are alike, as they are not on a game's board or in a table of counts.
  bool are_smooth = false;
  /// They are strokes on a blank ground, which hands draw at any size and slant.
  bool are_drawings = false;
  /// In no class can pictures be told from their mirror images, as letters and arrows can.
  bool are_symmetric = false;
};

/// Looks at a sample of `rows`. `classes` has one for each row of `pictures`, or none for
/// regression.
PictureTraits find_picture_traits(const Examples& pictures, std::span<const std::int32_t> classes,
                                  std::span<const Row> rows);

}  // namespace netling
