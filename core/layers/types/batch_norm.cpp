#include "ops/batch_norm.h"
#include "layers/builder.h"
#include "layers/weights.h"

namespace netling {
namespace {

void build_batch_norm(Builder& builder, const Settings& settings) {
  builder.align();
  const std::vector shape{builder.layout().shape.channels};
  std::vector<int> parameters = scales_and_shifts(builder);
  parameters.push_back(builder.parameter("running_mean", shape, Parameter::Kind::statistics));
  parameters.push_back(
      builder.parameter("running_var", shape, Parameter::Kind::statistics, Initial::ones()));
  builder.apply(ops::batch_norm(builder.layout(), settings["momentum"].precise(),
                                settings["epsilon"].precise()),
                parameters);
}

}  // namespace

extern const LayerType batch_norm_type{
    .name = "batchNorm",
    .schema = R"({
  "description": "Keeps each unit or channel near mean 0 and deviation 1, which steadies training.",
  "properties": {
    "momentum": {"type": "number", "exclusiveMinimum": 0, "maximum": 1, "default": 0.1,
      "advanced": true, "description": "The weight of each new batch in the running averages."},
    "epsilon": {"type": "number", "minimum": 1e-12, "maximum": 1, "default": 1e-5,
      "advanced": true, "description": "Added to the variance, so that it is never 0."}}})",
    .build = build_batch_norm,
    .has_activation = true,
    .rank = 30,
};

}  // namespace netling
