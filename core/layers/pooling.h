#pragma once

#include "layers/builder.h"

namespace netling {

// What the layers that pool share.

inline constexpr const char* pool2d_schema = R"({
  "description": "Shrinks an image to one number for each window and channel.", "images": true,
  "properties": {
    "size": {"type": "integer", "minimum": 1, "maximum": 256, "default": 2,
      "description": "The side of each window, in pixels."},
    "stride": {"type": "integer", "minimum": 1, "maximum": 256, "advanced": true,
      "description": "How many pixels the window moves at a time. Its size if absent."}}})";

/// Builds the layer whose operation `pool` makes.
template <Operation::Shared (*pool)(Layout input, Window window)>
void build_pool2d(Builder& builder, const Settings& settings) {
  const int size = settings["size"].whole();
  builder.require_image(settings, size);
  builder.align();
  builder.apply(
      pool(builder.layout(), {size, settings.has("stride") ? settings["stride"].whole() : size}));
}

}  // namespace netling
