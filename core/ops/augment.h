#pragma once

#include <cstdint>
#include <span>

#include "common/random.h"
#include "graph/operation.h"

namespace netling::ops {

/// How far each training picture may be changed.
struct Augmentation {
  double shift = 0;  ///< As a share of the side, and then rounded to whole pixels.
  double crop = 0;   ///< The share of the side that zooming in cuts off, or zooming out adds.
  double turn = 0;   ///< In degrees.
  bool flip = false;

  /// Changes one picture, [height][width][channels], by amounts that `random` draws. What comes
  /// from beyond an edge repeats that edge.
  void apply(std::span<const float> picture, Shape shape, Random random, std::span<float> to) const;
};

/// The generator for the picture at `place` in the batch of a step.
Random augmentation_random(std::uint64_t seed, std::int64_t step, int place);

/// In training, changes each picture. It must come first, as it finds no gradient for its input.
Operation::Shared augment(Layout pictures, Augmentation augmentation);

}  // namespace netling::ops
