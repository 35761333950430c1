#include "training/language_defaults.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/error.h"
#include "data/json_fields.h"
#include "data/language/utf8.h"
#include "data/language/windows.h"
#include "training/layer_list.h"

namespace netling {
namespace {

/// What an effort spends, and on what, where the text is long enough.
struct Allowance {
  double work;  ///< Multiply-adds of the forward pass.
  int width;
  int blocks;
  double batch_characters;
};

Allowance allowance_of(Effort effort) {
  if (effort == Effort::quick) return {7e10, 64, 2, 1536};
  if (effort == Effort::standard) return {2.8e11, 96, 2, 1536};
  return {1.5e12, 128, 3, 3072};
}

void refuse_unused_settings(const Recipe& recipe) {
  const auto refuse_setting = [](const char* path, std::string_view what) {
    refuse_at(code::bad_recipe, {path}, {"a language model ", what, "."}, {"Leave it out."});
  };
  if (recipe.members > 1) refuse_setting("members", "is one network");
  if (recipe.optimizer.mutates()) refuse_setting("optimizer", "cannot be trained by mutation");
  if (recipe.temperature != 1) refuse_setting("temperature", "takes this when it generates");
  const Json* loss = field(recipe.network, "loss");
  if (loss != nullptr && *loss != "crossEntropy" && text_at(*loss, "type") != "crossEntropy") {
    refuse_setting("loss", "is trained on crossEntropy");
  }
}

Json default_layers(const Allowance& size) {
  Json layers = Json::array({{{"type", "embedding"}, {"units", size.width}}});
  for (int block = 0; block < size.blocks; ++block) {
    layers.push_back({{"type", "transformer"},
                      {"heads", 4},
                      {"queryKeyNorm", true},
                      {"bias", false},
                      {"outputDeviation", 0},
                      {"between", "squaredRelu"},
                      {"norm", "rmsNorm"},
                      {"normWeights", false}});
  }
  layers.push_back({{"type", "rmsNorm"}, {"scale", false}});
  return layers;
}

/// Adds an output layer to layers that do not end in softmax, and gives it a unit for each
/// character. So one recipe suits any text.
void complete_layers(Json& layers, int alphabet) {
  const Json* activation = field(layers.back(), "activation");
  if (activation == nullptr || *activation != "softmax") {
    add_dense(layers, alphabet, "softmax");
    layers.back()["init"] = "zeros";
  }
  if (layers.back().contains("units")) layers.back()["units"] = alphabet;
}

}  // namespace

Recipe language_recipe(const StatedRecipe& given, const Workload& workload,
                       const Registry& registry) {
  const StatedSettings& stated = given.stated;
  Recipe recipe = given.recipe;
  refuse_unused_settings(recipe);
  const Allowance size = allowance_of(recipe.effort.value_or(Effort::standard));
  const auto characters = static_cast<double>(count_characters(workload.windows->split().train()));
  const double row_length = characters / workload.train_rows;

  if (!stated.layers) recipe.network["layers"] = default_layers(size);
  complete_layers(recipe.network["layers"], workload.inputs.choices);
  const double cost = resolve_network(recipe, workload, registry) / workload.inputs.shape.steps;

  if (!stated.batch_size) recipe.batch_size = std::ceil(size.batch_characters / row_length);
  if (!stated.optimizer) {
    const Json muon{{"optimizer", {{"type", "muon"}, {"learningRate", 0.025}}}};
    recipe.optimizer = read_recipe(check_recipe(muon)).optimizer;
    if (!stated.schedule) recipe.schedule = {.type = ScheduleType::linear, .floor = 0, .hold = 0.3};
  }
  if (stated.epochs) return recipe;
  const double passes = std::min(size.work / cost / characters, 10.0);
  recipe.epochs = std::ceil(passes);
  if (!recipe.windows) recipe.windows = std::ceil(workload.train_rows * passes / recipe.epochs);
  return recipe;
}

}  // namespace netling
