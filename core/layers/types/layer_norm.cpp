#include "ops/layer_norm.h"

#include "layers/builder.h"
#include "layers/weights.h"

namespace netling {
namespace {

void build_layer_norm(Builder& builder, const Settings& settings) {
  if (const Shape shape = builder.layout().shape; shape.channels < 2) {
    settings.refuse(
        {"layerNorm compares ", shape.is_image ? "the channels of a pixel" : "units",
         ", and it gets only one."},
        {"Put it after a layer of two or more ", shape.is_image ? "filters." : "units."});
  }
  builder.align();
  builder.apply(ops::layer_norm(builder.layout(), settings["epsilon"].precise()),
                scales_and_shifts(builder, "", has_biases(settings)));
}

}  // namespace

extern const LayerType layer_norm_type{
    .name = "layerNorm",
    .schema = R"({
  "description": "Gives the units of each example or step, or the channels of each pixel, mean 0 and deviation 1.",
  "properties": {
    "bias": {"type": "boolean", "advanced": true, "description": "With false, it has no biases."},
    "epsilon": {"type": "number", "minimum": 1e-12, "maximum": 1, "default": 1e-5,
      "advanced": true, "description": "Added to the variance, so that it is never 0."}}})",
    .build = build_layer_norm,
    .has_activation = true,
    .rank = 32,
};

}  // namespace netling
