#include "bases/dinov2.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "bases/base_builder.h"
#include "ops/attention.h"
#include "ops/patch_tokens.h"

namespace netling {
namespace {

constexpr double dinov2_epsilon = 1e-6;

struct CubicTap {
  int place = 0;
  double weight = 0;
};

/// What point `at` of `to` is made from, among `from` points. This is PyTorch's bicubic
/// interpolation, without aligned corners or antialiasing.
std::array<CubicTap, 4> cubic_taps(int at, int to, int from) {
  constexpr double a = -0.75;
  const double centre = (at + 0.5) * from / to - 0.5;
  std::array<CubicTap, 4> taps;
  int place = static_cast<int>(std::floor(centre)) - 1;
  for (CubicTap& tap : taps) {
    const double x = std::abs(place - centre);
    tap = {std::clamp(place++, 0, from - 1),
           x <= 1 ? ((a + 2) * x - (a + 3)) * x * x + 1 : a * (((x - 5) * x + 8) * x - 4)};
  }
  return taps;
}

/// What is added to the tokens of `grid` × `grid` patches, as [width][tokens]: each one's position,
/// and to the first the class token.
std::vector<float> token_table(const Dinov2& sizes, PublishedTensors& file, int grid) {
  const int width = sizes.width;
  const std::vector<float> class_token = file.take("embeddings.cls_token", {1, 1, width});
  const std::vector<float> positions =
      file.take("embeddings.position_embeddings", {1, 1 + sizes.grid * sizes.grid, width});
  const int tokens = 1 + grid * grid;
  std::vector<float> table(static_cast<std::size_t>(width) * tokens);
  for (int channel = 0; channel < width; ++channel) {
    table[channel * tokens] = class_token[channel] + positions[channel];
  }
  for (int patch = 0; patch < grid * grid; ++patch) {
    const auto rows = cubic_taps(patch / grid, grid, sizes.grid);
    const auto columns = cubic_taps(patch % grid, grid, sizes.grid);
    for (int channel = 0; channel < width; ++channel) {
      double sum = 0;
      for (const CubicTap y : rows) {
        for (const CubicTap x : columns) {
          sum += y.weight * x.weight *
                 positions[(1 + y.place * sizes.grid + x.place) * width + channel];
        }
      }
      table[channel * tokens + 1 + patch] = static_cast<float>(sum);
    }
  }
  return table;
}

void build_tokens(BaseBuilder& builder, const Dinov2& sizes) {
  builder.standardise_colours();
  builder.convolve("patches", {sizes.width, {sizes.patch, sizes.patch}},
                   "embeddings.patch_embeddings.projection");
  const int grid = builder.layout().shape.width;
  PublishedTensors* const file = builder.published();
  const int table = builder.parameter(
      "tokens.weight", {sizes.width, 1 + grid * grid}, Parameter::Kind::unpenalised,
      file != nullptr ? token_table(sizes, *file, grid) : std::vector<float>());
  builder.apply(ops::patch_tokens(builder.layout()), {table});
  builder.pass_over("embeddings.mask_token");
}

void build_encoder_layer(BaseBuilder& builder, const Dinov2& sizes, int layer) {
  const auto own = [&](const char* name) { return join({"encoder.layer.", layer, ".", name}); };
  const Value input = builder.value();
  builder.layer_norm("norm1", own("norm1"), dinov2_epsilon);
  builder.linear("qkv", sizes.width,
                 {own("attention.attention.query"), own("attention.attention.key"),
                  own("attention.attention.value")});
  builder.apply(ops::attention(builder.layout(), {.heads = sizes.heads}));
  builder.linear("out", sizes.width, {own("attention.output.dense")});
  builder.scale_units(own("layer_scale1.lambda1"));
  builder.add(input);

  const Value mixed = builder.value();
  builder.layer_norm("norm2", own("norm2"), dinov2_epsilon);
  builder.linear("up", 4 * sizes.width, {own("mlp.fc1")});
  builder.activate("gelu");
  builder.linear("down", sizes.width, {own("mlp.fc2")});
  builder.scale_units(own("layer_scale2.lambda1"));
  builder.add(mixed);
}

constexpr Dinov2 small_dinov2{.patch = 14, .grid = 37, .width = 384, .heads = 6, .layers = 12};

}  // namespace

void Dinov2::build_block(BaseBuilder& builder, int block) const {
  if (block == 0) {
    build_tokens(builder, *this);
  } else if (block <= layers) {
    build_encoder_layer(builder, *this, block - 1);
  } else {
    builder.layer_norm("norm", "layernorm", dinov2_epsilon);
    builder.apply(ops::pool_tokens(builder.layout()));
  }
}

const BaseType dinov2_small{
    .name = "facebook/dinov2-small",
    .blocks = small_dinov2.layers + 2,
    .features = 4 * small_dinov2.width,
    .side_step = small_dinov2.patch,
    .least_side = 2 * small_dinov2.patch,
    .most_side = small_dinov2.grid * small_dinov2.patch,
    .mark = "encoder.layer.0.layer_scale1.lambda1",
    .build_block = [](BaseBuilder& builder,
                      int block) { small_dinov2.build_block(builder, block); },
};

}  // namespace netling
