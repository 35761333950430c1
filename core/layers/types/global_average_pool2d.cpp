#include "ops/global_average_pool2d.h"
#include "layers/builder.h"

namespace netling {
namespace {

void build_global_average_pool2d(Builder& builder, const Settings& settings) {
  builder.require_image(settings, 1);
  builder.align();
  builder.apply(ops::global_average_pool2d(builder.layout()));
}

}  // namespace

extern const LayerType global_average_pool2d_type{
    .name = "globalAveragePool2d",
    .schema = R"({
  "description": "Makes an image a list of each channel's mean, wherever its features lie.",
  "images": true, "properties": {}})",
    .build = build_global_average_pool2d,
    .rank = 65,
};

}  // namespace netling
