#include "bases/mobilenet.h"

#include <array>

#include "bases/base_builder.h"
#include "ops/global_average_pool2d.h"
#include "ops/scale_channels.h"

namespace netling {
namespace {

/// Scales each channel by what a small network makes of all the channels' means.
void squeeze_and_excite(BaseBuilder& builder, int squeezed, const std::string& module) {
  const Value image = builder.value();
  const Layout layout = builder.layout();
  builder.apply(ops::global_average_pool2d(layout));
  builder.linear_of_convolution("squeeze", squeezed, module + ".conv_reduce");
  builder.activate("relu");
  builder.linear_of_convolution("excite", layout.shape.channels, module + ".conv_expand");
  builder.activate("hardSigmoid");
  builder.apply(ops::scale_channels(layout), {}, {image, builder.value()});
}

void build_inverted_residual(BaseBuilder& builder, const MobileNet::Block& block) {
  const Value input = builder.value();
  const Shape shape = builder.layout().shape;
  const auto own = [&](const char* name) { return join({block.module, ".", name}); };
  const bool widens = block.expanded > 0;
  if (widens) {
    builder.convolve("expand", {block.expanded}, own("conv_pw"), own("bn1"));
    builder.activate(block.activation);
  }
  const int channels = builder.channels();
  builder.convolve("depthwise",
                   {channels, {block.kernel, block.stride}, block.kernel / 2, channels},
                   own("conv_dw"), own(widens ? "bn2" : "bn1"));
  builder.activate(block.activation);
  if (block.squeezed > 0) squeeze_and_excite(builder, block.squeezed, own("se"));
  builder.convolve("project", {block.channels}, own(widens ? "conv_pwl" : "conv_pw"),
                   own(widens ? "bn3" : "bn2"));
  if (block.stride == 1 && block.channels == shape.channels) builder.add(input);
}

constexpr auto large_blocks = std::to_array<MobileNet::Block>({
    {"blocks.0.0", 3, 1, 0, 0, 16, "relu"},
    {"blocks.1.0", 3, 2, 64, 0, 24, "relu"},
    {"blocks.1.1", 3, 1, 72, 0, 24, "relu"},
    {"blocks.2.0", 5, 2, 72, 24, 40, "relu"},
    {"blocks.2.1", 5, 1, 120, 32, 40, "relu"},
    {"blocks.2.2", 5, 1, 120, 32, 40, "relu"},
    {"blocks.3.0", 3, 2, 240, 0, 80, "hardSwish"},
    {"blocks.3.1", 3, 1, 200, 0, 80, "hardSwish"},
    {"blocks.3.2", 3, 1, 184, 0, 80, "hardSwish"},
    {"blocks.3.3", 3, 1, 184, 0, 80, "hardSwish"},
    {"blocks.4.0", 3, 1, 480, 120, 112, "hardSwish"},
    {"blocks.4.1", 3, 1, 672, 168, 112, "hardSwish"},
    {"blocks.5.0", 5, 2, 672, 168, 160, "hardSwish"},
    {"blocks.5.1", 5, 1, 960, 240, 160, "hardSwish"},
    {"blocks.5.2", 5, 1, 960, 240, 160, "hardSwish"},
});

constexpr MobileNet large_mobilenet{.stem_channels = 16,
                                    .blocks = large_blocks,
                                    .last_module = "blocks.6.0",
                                    .last_channels = 960,
                                    .features = 1280};

}  // namespace

void MobileNet::build_block(BaseBuilder& builder, int block) const {
  if (block == 0) {
    builder.standardise_colours();
    builder.convolve("stem", {stem_channels, {3, 2}, 1}, "conv_stem", "bn1");
    builder.activate("hardSwish");
  } else if (block <= std::ssize(blocks)) {
    build_inverted_residual(builder, blocks[block - 1]);
  } else {
    builder.convolve("expand", {last_channels}, join({last_module, ".conv"}),
                     join({last_module, ".bn1"}));
    builder.activate("hardSwish");
    builder.apply(ops::global_average_pool2d(builder.layout()));
    builder.linear_of_convolution("head", features, "conv_head");
    builder.activate("hardSwish");
    builder.pass_over("classifier.weight");
    builder.pass_over("classifier.bias");
  }
}

const BaseType mobilenet_v3_large{
    .name = "timm/mobilenetv3_large_100.ra_in1k",
    .blocks = large_blocks.size() + 2,
    .features = large_mobilenet.features,
    .side_step = 1,
    .least_side = 32,
    .most_side = 1024,
    .mark = "blocks.0.0.conv_dw.weight",
    .build_block = [](BaseBuilder& builder,
                      int block) { large_mobilenet.build_block(builder, block); },
};

}  // namespace netling
