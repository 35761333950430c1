#include "training/language_defaults.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "common/error.h"
#include "data/characters.h"
#include "data/json_fields.h"
#include "data/language/utf8.h"
#include "data/language/windows.h"
#include "model/model_plan.h"
#include "network/network.h"
#include "training/layer_list.h"
#include "training/sampling.h"

// The numbers here were tuned on `npm run bench -- --language`, with plays, a novel and names, from
// 2,000 to a million characters.
namespace netling {
namespace {

struct NetworkSize {
  int width;
  int blocks;
  double least_characters;  ///< On a shorter text, a smaller network does as well.
};

/// Each effort has one more of them to choose from.
constexpr std::array<NetworkSize, 3> network_sizes{{{64, 2, 0}, {96, 2, 1e5}, {128, 3, 3e5}}};

struct Allowance {
  double work;        ///< In character_cost().
  double timescales;  ///< The most passes over the text, in decay_timescale().
  std::size_t sizes;
};

Allowance allowance_of(Effort effort) {
  if (effort == Effort::quick) return {9.5e10, 8, 1};
  if (effort == Effort::standard) return {3.3e11, 12, 2};
  return {2.7e12, 16, 3};
}

NetworkSize size_for(const Allowance& allowance, double characters) {
  std::size_t at = allowance.sizes - 1;
  while (characters < network_sizes[at].least_characters) --at;
  return network_sizes[at];
}

/// The multiply-adds of a character's forward pass, and as many more as its other work is worth.
double character_cost(const std::vector<LayerPlan>& layers, const Inputs& inputs, double window) {
  double cost = row_cost(layers) / inputs.shape.steps + 10'000 + 30.0 * inputs.choices;
  for (const LayerPlan* layer : all_layers(layers)) {
    if (is_one_of(layer->type, "attention transformer"))
      cost += 2 * window * layer->output.channels;
  }
  return cost;
}

/// The passes over the text in which weight decay makes a network forget. The more parameters it
/// has for each character, the sooner it must, or it learns the text by heart.
double decay_timescale(double characters, const std::vector<LayerPlan>& layers) {
  return std::max(std::cbrt(24 * characters / static_cast<double>(count_parameters(layers))), 0.7);
}

/// Makes the epochs come to about `passes` over `rows`, and gives what they do come to.
double spend_passes(Recipe& recipe, double passes, double rows) {
  if (recipe.windows) {
    recipe.epochs = std::ceil(passes * rows / std::min(*recipe.windows, rows));
    return passes;
  }
  if (passes >= 4) return recipe.epochs = std::floor(passes);
  recipe.epochs = std::ceil(passes);
  recipe.windows = std::ceil(rows * passes / recipe.epochs);
  return passes;
}

/// `timescales` is how many of decay_timescale() the run lasts.
OptimizerSettings muon_for(double steps, double timescales) {
  constexpr double rate = 0.025;
  // Someone who states very many epochs wants a close fit.
  const double decay = std::min(std::min(timescales, 16.0) / (rate * steps), 4.0);
  Json recipe;
  recipe["optimizer"] = {{"type", "muon"},
                         {"learningRate", rate},
                         {"momentum", 0.87},
                         {"weightDecay", rounded(decay)}};
  return read_recipe(check_recipe(recipe)).optimizer;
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

Json default_layers(NetworkSize size) {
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
  const Allowance allowance = allowance_of(recipe.effort.value_or(Effort::standard));
  const auto characters = static_cast<double>(count_characters(workload.windows->split().train()));
  const double rows = workload.train_rows;
  const double window = characters / rows;

  if (!stated.layers) recipe.network["layers"] = default_layers(size_for(allowance, characters));
  complete_layers(recipe.network["layers"], workload.inputs.choices);
  resolve_network(recipe, workload, registry);
  const std::vector<LayerPlan> layers = plan_network(workload.inputs, recipe.network, registry);
  const double timescale = decay_timescale(characters, layers);

  double passes = recipe.epochs * std::min(recipe.windows.value_or(rows) / rows, 1.0);
  if (!stated.epochs) {
    const double affordable =
        allowance.work / character_cost(layers, workload.inputs, window) / characters;
    // A stated optimiser may have no weight decay.
    const double useful =
        allowance.timescales * std::min(timescale, 2.5) / (stated.optimizer ? 2 : 1);
    passes = spend_passes(recipe, std::min(affordable, useful), rows);
  }
  if (!stated.layers && !stated.epochs && passes >= 18) {
    for (Json& layer : recipe.network["layers"]) {
      if (layer["type"] == "transformer") layer["dropout"] = 0.1;
    }
  }
  if (!stated.batch_size) {
    // As many steps as a step has characters.
    recipe.batch_size = std::ceil(std::min(std::sqrt(passes * characters), 4096.0) / window);
  }
  if (!stated.optimizer) {
    recipe.optimizer =
        muon_for(std::max(passes * rows / recipe.batch_size, passes), passes / timescale);
    if (!stated.schedule) recipe.schedule = {.type = ScheduleType::linear, .floor = 0, .hold = 0.3};
  }
  return recipe;
}

}  // namespace netling
