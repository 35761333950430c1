#pragma once

// MobileNetV3 (Howard and others, 2019), with the names and sizes that timm gives it.

#include <span>

#include "bases/base.h"

namespace netling {

struct MobileNet {
  /// An inverted residual block: it widens, filters each channel, and narrows again.
  struct Block {
    const char* module;
    int kernel;
    int stride;
    int expanded;  ///< Channels, or 0 if it does not widen.
    int squeezed;  ///< Units of its squeeze-and-excitation, or 0 if it has none.
    int channels;
    const char* activation;
  };

  int stem_channels;
  std::span<const Block> blocks;
  const char* last_module;
  int last_channels;
  int features;

  /// The stem, each of `blocks`, and then the head without its classifier.
  void build_block(BaseBuilder& builder, int block) const;
};

extern const BaseType mobilenet_v3_large;

}  // namespace netling
