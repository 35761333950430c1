#include "training/layer_list.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/json_fields.h"
#include "network/network.h"
#include "tasks/task_type.h"
#include "training/sampling.h"

namespace netling {

Json& add_layer(Json& layers, const char* type) {
  Json& layer = layers.emplace_back();
  layer["type"] = type;
  return layer;
}

void add_dense(Json& layers, int units, const char* activation, double dropout) {
  Json& layer = add_layer(layers, "dense");
  layer["units"] = units;
  layer["activation"] = activation;
  if (dropout > 0) add_layer(layers, "dropout")["rate"] = dropout;
}

void set_layers(Recipe& recipe, Json hidden, const Workload& workload) {
  const auto [units, activation] =
      task_type(workload.task)
          .output_layer(workload.classes, workload.targets, text_at(recipe.network, "loss"));
  add_dense(hidden, units, activation);
  recipe.network["layers"] = std::move(hidden);
}

double resolve_network(Recipe& recipe, const Workload& workload, const Registry& registry) {
  recipe.network = read_recipe(check_recipe(recipe.network)).network;
  if (!recipe.network.contains("loss")) {
    Json loss = default_loss(recipe.layers().back());
    recipe.network["loss"] = std::move(loss);
  }
  return row_cost(plan_network(workload.inputs, recipe.network, registry));
}

double rounded(double value) {
  if (value == 0) return 0;
  const double scale = std::pow(10, 1 - std::floor(std::log10(value)));
  return std::round(value * scale) / scale;
}

}  // namespace netling
