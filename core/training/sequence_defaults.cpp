#include "training/sequence_defaults.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "training/layer_list.h"

// The numbers here were tuned on `npm run bench -- --sequences`.
namespace netling {
namespace {

/// How many times the standard effort's steps and work an effort takes.
double sequence_effort(const Recipe& recipe) {
  const Effort effort = recipe.effort.value_or(Effort::standard);
  return effort == Effort::quick ? 0.3 : effort == Effort::best ? 4 : 1;
}

/// For a text: the largest of each number lets one telling stretch anywhere in it decide.
Json character_layers() {
  return Json::array({{{"type", "embedding"}, {"units", 32}},
                      {{"type", "gru"}, {"units", 64}},
                      {{"type", "timePool"}, {"take", "max"}}});
}

}  // namespace

Recipe sequence_recipe(const StatedRecipe& given, const Workload& workload,
                       const Registry& registry) {
  const StatedSettings& stated = given.stated;
  Recipe recipe = given.recipe;
  if (!stated.layers) set_layers(recipe, character_layers(), workload);
  const Inputs& inputs = workload.inputs;
  const double step_cost = resolve_network(recipe, workload, registry) / inputs.shape.steps;
  const double cost = step_cost * inputs.mean_steps;
  if (recipe.optimizer.mutates()) {
    choose_training(recipe, stated, workload, cost, {});
    return recipe;
  }

  const double rows = workload.train_rows;
  if (!stated.batch_size) {
    recipe.batch_size = std::bit_floor(static_cast<unsigned>(std::clamp(rows / 60, 16.0, 64.0)));
  }
  const double steps_an_epoch = std::ceil(rows / std::min(recipe.batch_size, rows));
  if (!stated.epochs) {
    const double effort = sequence_effort(recipe);
    const double affordable = effort * 1e11 / (rows * cost);
    const double wanted = effort * std::max(3000 / steps_an_epoch, 10.0);
    recipe.epochs = std::round(std::clamp(std::min(wanted, affordable), 3.0, 1000.0));
    if (!stated.early_stopping && workload.has_validation) {
      // A recurrent network can stand still for long before it finds what to remember.
      recipe.early_stopping = {.patience =
                                   std::max<std::int64_t>(3, std::llround(recipe.epochs / 3))};
    }
    if (!stated.temperature && workload.classes > 0) recipe.temperature.reset();
  }
  if (!stated.optimizer) {
    recipe.optimizer.learning_rate = rounded(std::clamp(1 / std::sqrt(step_cost), 0.001, 0.01));
    if (!stated.clip_norm) recipe.clip_norm = 1;
    if (!stated.schedule) {
      recipe.schedule = {
          .type = ScheduleType::cosine, .floor = 0, .warmup = rounded(recipe.epochs / 30)};
    }
  }
  return recipe;
}

}  // namespace netling
