#include "layers/weights.h"
#include "ops/layer_norm.h"

namespace netling {
namespace {

void build_rms_norm(Builder& builder, const Settings& settings) {
  builder.align();
  builder.apply(
      ops::rms_norm(builder.layout(), settings["epsilon"].precise()),
      settings["scale"].flag() ? scales_and_shifts(builder, "", false) : std::vector<int>());
}

}  // namespace

extern const LayerType rms_norm_type{
    .name = "rmsNorm",
    .schema = R"({
  "description": "Divides the units of each example, step or pixel by their root mean square.",
  "properties": {
    "scale": {"type": "boolean", "default": true, "advanced": true,
      "description": "Whether it then multiplies each unit by a learned weight."},
    "epsilon": {"type": "number", "minimum": 1e-12, "maximum": 1, "default": 1e-5,
      "advanced": true, "description": "Added to the mean square, so that it is never 0."}}})",
    .build = build_rms_norm,
    .has_activation = true,
    .rank = 33,
};

}  // namespace netling
