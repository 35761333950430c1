#include "training/reconstruction_defaults.h"

#include <algorithm>
#include <bit>
#include <string_view>
#include <utility>
#include <vector>

#include "common/error.h"
#include "data/json_fields.h"
#include "model/code_layer.h"
#include "network/network.h"
#include "training/layer_list.h"

namespace netling {
namespace {

/// Narrow enough that a row which breaks the pattern of the others cannot pass through.
int usual_code_size(const Workload& workload) {
  if (workload.columns == 0) return std::clamp(workload.inputs.shape.size() / 8, 1, 32);
  return workload.columns <= 2 ? 1 : std::clamp(workload.columns / 3, 2, 16);
}

/// Dense layers that narrow to the code and widen again.
void choose_mirrored_layers(Recipe& recipe, const Workload& workload) {
  const int code =
      static_cast<int>(number_at(recipe.network, "codeSize", usual_code_size(workload)));
  const bool is_table = workload.columns > 0;
  const Effort effort = recipe.effort.value_or(Effort::standard);
  const int usual = (is_table ? 32 : 128) << static_cast<int>(effort);
  const int width = std::max(usual, static_cast<int>(std::bit_ceil(2U * code)));
  // tanh levels off, so a table's far values are not given back, and stand out by their error.
  const char* activation = is_table ? "tanh" : "relu";
  // A very short code needs another layer to fold the rows into it.
  const bool is_deep = !is_table && 16 * code < width / 2;

  Json layers;
  add_dense(layers, width, activation);
  if (is_deep) add_dense(layers, width / 4, activation);
  add_dense(layers, code, "linear");
  if (is_deep) add_dense(layers, width / 4, activation);
  add_dense(layers, width, activation);
  if (workload.has_pixels && !recipe.network.contains("loss")) {
    recipe.network["loss"] = "binaryCrossEntropy";
  }
  set_layers(recipe, std::move(layers), workload);
}

void check_code_size(const Recipe& recipe, const Workload& workload, const Registry& registry) {
  const std::vector<LayerPlan> layers = plan_network(workload.inputs, recipe.network, registry);
  const LayerPlan& code = code_layer(layers);
  const double stated = number_at(recipe.network, "codeSize", code.output.size());
  if (stated == code.output.size()) return;
  refuse_at(code::bad_recipe, {"codeSize"},
            {"is ", stated, ", but the narrowest layer, ", code.place(), ", has ",
             code.output.size(), " units."},
            {"Leave out codeSize, or the layers."});
}

}  // namespace

void check_autoencoder_settings(const Recipe& recipe) {
  const auto refuse_setting = [](const char* path, std::string_view why) {
    refuse_at(code::bad_recipe, {path}, {"an autoencoder ", why, "."}, {"Leave it out."});
  };
  if (recipe.base) refuse_setting("base", "learns from the pixels themselves");
  if (recipe.members > 1) refuse_setting("members", "is one network, with one code");
  if (recipe.network.value("augmentation", Json(false)) != false) {
    refuse_setting("augmentation", "gives back what it reads, so only inputNoise can change that");
  }
  if (const Json* loss = field(recipe.network, "loss");
      loss != nullptr && *loss == "crossEntropy") {
    refuse_setting("loss", "has an answer for each input, and no classes to choose among");
  }
}

Recipe reconstruction_recipe(const StatedRecipe& given, const Workload& workload,
                             const Registry& registry) {
  Recipe recipe = given.recipe;
  if (!given.stated.layers) choose_mirrored_layers(recipe, workload);
  const double cost = resolve_network(recipe, workload, registry);
  check_code_size(recipe, workload, registry);
  choose_training(recipe, given.stated, workload, cost, {});
  return recipe;
}

}  // namespace netling
