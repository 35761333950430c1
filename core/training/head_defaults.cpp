#include "training/head_defaults.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "common/error.h"
#include "training/layer_list.h"

// The numbers here were tuned on photos of ants and bees and on Fashion-MNIST, with both bases and
// from ten pictures a class to hundreds. `npm run bench -- --photos` scores them.
namespace netling {
namespace {

/// What an effort spends: at least so many steps, and at least so many epochs.
struct HeadBudget {
  double steps;
  double epochs;
};
constexpr std::array<HeadBudget, 3> frozen_budgets{{{200, 8}, {400, 20}, {800, 30}}};
constexpr std::array<HeadBudget, 3> unfrozen_budgets{{{40, 2}, {80, 5}, {160, 12}}};

/// As scikit-learn's C, on features of length 1: the weaker the penalty, the higher.
constexpr double usual_head_freedom = 100;
/// With fewer training rows, one mistake among the validation rows would set the temperature.
constexpr double fewest_calibrated_rows = 200;
/// From here on a hidden layer has enough to learn from.
constexpr double fewest_rows_for_hidden_head = 2000;

/// Ends `hidden` with an output layer that starts at 0. Random weights would stay as noise in the
/// many directions in which a few pictures do not differ.
void set_head_layers(Recipe& recipe, Json hidden, const Workload& workload) {
  set_layers(recipe, std::move(hidden), workload);
  Json& init = recipe.network["layers"].back()["init"];
  init["min"] = 0;
  init["max"] = 0;
}

/// A whole cosine, without early stopping: a few validation pictures cannot tell when to stop.
void choose_head_course(Recipe& recipe, const StatedSettings& stated, const Workload& workload,
                        HeadBudget budget, double batch_size) {
  const double rows = workload.train_rows;
  if (!stated.batch_size) recipe.batch_size = batch_size;
  if (!stated.schedule) recipe.schedule = {.type = ScheduleType::cosine, .floor = 0};
  if (!stated.epochs) {
    const double steps_an_epoch = std::max(std::ceil(rows / recipe.batch_size), 1.0);
    recipe.epochs = std::max(std::ceil(budget.steps / steps_an_epoch), budget.epochs);
  }
  if (!stated.temperature && workload.has_probabilities() && workload.has_validation &&
      rows >= fewest_calibrated_rows) {
    recipe.temperature.reset();
  }
}

void use_adamw(Recipe& recipe, double rate) {
  recipe.optimizer.type = "adamw";
  recipe.optimizer.learning_rate = rate;
  recipe.optimizer.weight_decay = 0.05;
}

/// Logistic or ridge regression. Unlike Adam, momentum keeps the weights a sum of training rows.
Recipe linear_head(const StatedRecipe& given, const Workload& workload, HeadBudget budget,
                   double freedom) {
  Recipe recipe = given.recipe;
  set_head_layers(recipe, Json(), workload);
  const double features = workload.inputs.shape.size();
  // A squared error curves eight times as sharply as the log loss.
  const bool has_log_loss = recipe.layers().back()["activation"] != "linear";
  recipe.optimizer = {.type = "momentum",
                      .learning_rate = rounded((has_log_loss ? 5 : 0.5) / features),
                      .momentum = 0.9};
  if (!given.stated.l2) recipe.l2 = rounded(features / (freedom * workload.train_rows));
  choose_head_course(recipe, given.stated, workload, budget, 32);
  return recipe;
}

Recipe hidden_head(const StatedRecipe& given, const Workload& workload, HeadBudget budget) {
  Recipe recipe = given.recipe;
  Json hidden;
  add_dense(hidden, 256, "relu", 0.5);
  set_head_layers(recipe, std::move(hidden), workload);
  use_adamw(recipe, 0.0005);
  if (!given.stated.members) recipe.members = 3;
  choose_head_course(recipe, given.stated, workload, budget, 64);
  return recipe;
}

/// The features move as the blocks learn, so the batches centre them.
Recipe unfrozen_head(const StatedRecipe& given, const Workload& workload, HeadBudget budget) {
  Recipe recipe = given.recipe;
  if (!given.stated.layers) {
    Json hidden;
    hidden.emplace_back()["type"] = "batchNorm";
    set_head_layers(recipe, std::move(hidden), workload);
  }
  if (!given.stated.optimizer) use_adamw(recipe, 0.001);
  choose_head_course(recipe, given.stated, workload, budget, 16);
  return recipe;
}

}  // namespace

std::vector<Candidate> head_recipes(const StatedRecipe& given, const Workload& workload,
                                    const Registry& registry) {
  const Effort effort = given.recipe.effort.value_or(Effort::standard);
  const HeadBudget budget = frozen_budgets[static_cast<std::size_t>(effort)];
  std::vector<Candidate> candidates;
  if (workload.inputs.first_blocks) {
    if (given.recipe.optimizer.mutates()) {
      refuse_at(code::bad_recipe, {"base.unfreeze"}, {"mutation trains dense layers only."},
                {"Leave the base frozen, or choose another optimizer."});
    }
    candidates = {
        {unfrozen_head(given, workload, unfrozen_budgets[static_cast<std::size_t>(effort)])}};
  } else if (given.stated.layers || given.stated.optimizer) {
    Recipe recipe = given.recipe;
    if (!given.stated.layers) set_head_layers(recipe, Json(), workload);
    choose_training(recipe, given.stated, workload, resolve_network(recipe, workload, registry),
                    {.rate = 0.001, .epochs = 60});
    return {{std::move(recipe)}};
  } else if (effort == Effort::best && workload.train_rows >= fewest_rows_for_hidden_head) {
    candidates = {{hidden_head(given, workload, budget)}};
  } else {
    candidates = {{linear_head(given, workload, budget, usual_head_freedom)}};
    if (effort == Effort::best && !given.stated.l2 &&
        workload.train_rows >= fewest_calibrated_rows) {
      for (const double factor : {0.1, 10.0}) {
        candidates.push_back(
            {linear_head(given, workload, budget, factor * usual_head_freedom), 1.03});
      }
    }
  }
  for (Candidate& candidate : candidates) {
    candidate.recipe.effort = effort;
    resolve_network(candidate.recipe, workload, registry);
  }
  return candidates;
}

}  // namespace netling
