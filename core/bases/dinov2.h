#pragma once

// DINOv2 (Oquab and others, 2023), a vision transformer, with the names that transformers gives it.

#include "bases/base.h"

namespace netling {

struct Dinov2 {
  int patch;  ///< The side of one, in pixels.
  int grid;   ///< Patches along each side of the published table of positions.
  int width;
  int heads;
  int layers;

  /// The patches' tokens, each of the layers, and then the last normalisation and ops::pool_tokens.
  void build_block(BaseBuilder& builder, int block) const;
};

extern const BaseType dinov2_small;

}  // namespace netling
