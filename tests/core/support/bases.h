#pragma once

// The tiny bases and the picture of tests/reference/bases.py.

#include <array>
#include <vector>

#include "bases/dinov2.h"
#include "bases/mobilenet.h"

namespace netling::testing {

inline constexpr auto tiny_blocks = std::to_array<MobileNet::Block>({
    {"blocks.0.0", 3, 1, 0, 0, 8, "relu"},
    {"blocks.1.0", 3, 2, 16, 0, 8, "relu"},
    {"blocks.1.1", 5, 1, 16, 8, 8, "hardSwish"},
});

inline constexpr BaseType tiny_mobilenet{
    .name = "mobilenet",
    .blocks = 5,
    .features = 8,
    .side_step = 1,
    .least_side = 4,
    .most_side = 64,
    .mark = "blocks.0.0.conv_dw.weight",
    .build_block =
        [](BaseBuilder& builder, int block) {
          MobileNet{8, tiny_blocks, "blocks.2.0", 16, 8}.build_block(builder, block);
        },
};

inline constexpr BaseType tiny_dinov2{
    .name = "dinov2",
    .blocks = 4,
    .features = 32,
    .side_step = 2,
    .least_side = 4,
    .most_side = 64,
    .mark = "encoder.layer.0.layer_scale1.lambda1",
    .build_block = [](BaseBuilder& builder,
                      int block) { Dinov2{2, 3, 8, 2, 2}.build_block(builder, block); },
};

inline constexpr std::array tiny_bases{&tiny_mobilenet, &tiny_dinov2};

/// [side][side][3], from 0 to 1.
inline std::vector<float> reference_picture(int side) {
  std::vector<float> picture;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      for (int colour = 0; colour < 3; ++colour) {
        const int level =
            x * (3 + colour) + y * (5 - colour) + x * y / 16 + (x / 9 + y / 7) % 2 * 64;
        picture.push_back(static_cast<float>(level % 256) / 255);
      }
    }
  }
  return picture;
}

}  // namespace netling::testing
