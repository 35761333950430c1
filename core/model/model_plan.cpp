#include "model/model_plan.h"

#include "common/error.h"
#include "common/limits.h"
#include "network/network.h"
#include "tasks/task_type.h"

namespace netling {

std::vector<LayerPlan> plan_layers(const Recipe& recipe, const Encoder& encoder,
                                   const Registry& registry) {
  std::vector<LayerPlan> layers = plan_network(encoder.inputs(), recipe.network, registry);
  const auto outputs = static_cast<std::size_t>(layers.back().output.channels);
  task_type(encoder.task())
      .check_outputs(encoder, outputs, join({"layers[", layers.size() - 1, "].units"}));
  const std::int64_t each = count_parameters(layers) + encoder.inputs().embedded_weights();
  if (const std::int64_t all = recipe.members * each;
      recipe.members > 1 && all > limits::parameters) {
    refuse_at(
        code::over_limit, {"members"},
        {"together they have ", all, " parameters, and the limit is ", limits::parameters, "."},
        {"Use fewer members or smaller layers."});
  }
  return layers;
}

std::int64_t count_parameters(const std::vector<LayerPlan>& layers) {
  std::int64_t count = 0;
  for (const LayerPlan& layer : layers) count += layer.parameters;
  return count;
}

Json describe_layers(const std::vector<LayerPlan>& layers) {
  Json described;
  for (const LayerPlan& layer : layers) {
    Json& entry = described[described.size()];
    if (layer.output.is_image) {
      entry["shape"].push_back(layer.output.height);
      entry["shape"].push_back(layer.output.width);
    }
    if (layer.output.is_sequence()) entry["shape"].push_back(layer.output.steps);
    entry["shape"].push_back(layer.output.channels);
    entry["parameters"] = layer.parameters;
    if (!layer.layers.empty()) entry["layers"] = describe_layers(layer.layers);
  }
  return described;
}

}  // namespace netling
