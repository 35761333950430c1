#include "training/table_defaults.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "training/layer_list.h"
#include "training/small_networks.h"

// The numbers here were tuned on the tables that docs/performance.md describes, by the geometric
// mean of the test error over CatBoost's. docs/recipe.md lists them.
namespace netling {
namespace {

/// What an effort spends.
struct Budget {
  int members;
  int members_on_few_rows;  ///< They cost little there, and differ most.
  double width;             ///< As a multiple of the width that suits the number of rows.
  double steps;             ///< At 1,000 training rows.
  bool uses_muon = false;
};

Budget budget_of(Effort effort, const StatedRecipe& given, const Workload& workload) {
  // A step of Muon takes four times as long, and gains more than four times the members or steps.
  if (effort == Effort::best && !given.stated.optimizer && workload.inputs.bags.empty()) {
    return {6, 12, 1, 700, true};
  }
  static constexpr std::array<Budget, 3> budgets{
      {{3, 4, 0.5, 550}, {4, 8, 1, 700}, {8, 16, 1.25, 1200}}};
  return budgets[static_cast<std::size_t>(effort)];
}

constexpr double few_rows = 5000;
/// With fewer training rows, a member's held-out seventh is too small to stop it by.
constexpr double fewest_stopped_rows = 120;
/// Under this, the small networks that follow a trend best can still be compared.
constexpr double fewest_forecast_rows = 20'000;
/// Embeddings make the first layer five times as large. So many numbers are pixels or a spectrum,
/// of which no single one matters.
constexpr std::size_t most_embedded_numbers = 200;
/// The row_cost() of the widest hidden layers on about 200 inputs. A costlier network takes fewer
/// steps.
constexpr double usual_cost = 60'000;

int members_for(const Workload& workload, const Budget& budget) {
  // Each has its own embeddings of words and categories, and the model holds them all.
  constexpr std::int64_t most_embedded_weights = 12'000'000;
  const std::int64_t room =
      most_embedded_weights / std::max<std::int64_t>(workload.inputs.embedded_weights(), 1);
  const int wanted = workload.train_rows < few_rows ? budget.members_on_few_rows : budget.members;
  return static_cast<int>(std::clamp<std::int64_t>(room, 1, wanted));
}

void choose_layers(Recipe& recipe, const Workload& workload, const Budget& budget) {
  const double rows = workload.train_rows;
  const double width = (rows < 500 ? 64 : rows < 2000 ? 96 : 128) * budget.width;
  const int units = std::max(static_cast<int>(width), std::min(workload.classes, 256));
  // GELU is 1% better than ReLU at one width, but takes as long as ReLU at twice the width.
  const char* activation = rows < few_rows ? "gelu" : "relu";
  // On many rows dropout gains nothing, and adds a tenth to the error where the target is exact.
  const double dropout = rows < few_rows || !workload.inputs.bags.empty() ? 0.05 : 0;
  Json layers;
  for (int layer = 0; layer < 3; ++layer) add_dense(layers, units, activation, dropout);
  set_layers(recipe, std::move(layers), workload);

  const std::size_t numbers = workload.inputs.numbers.size();
  if (!recipe.network.contains("embeddings") && numbers > 0 && numbers <= most_embedded_numbers) {
    recipe.network["embeddings"] = Json::object();
    if (budget.uses_muon) recipe.network["embeddings"]["numbers"] = "mixed";
  }
}

void choose_optimizer(Recipe& recipe, const Workload& workload, const Budget& budget) {
  if (budget.uses_muon) {
    recipe.optimizer = {.type = "muon",
                        .learning_rate = 0.015,
                        .momentum = 0.9,
                        .weight_decay = 0.1,
                        .beta1 = 0.9,
                        .beta2 = 0.99,
                        .epsilon = 1e-8,
                        .embedding_factor = 1.3,
                        .output_factor = 0.7,
                        .vector_factor = 1.3};
    return;
  }
  // Adam moves every weight of a unit by about the rate, so its sum moves with their number.
  const double inputs = workload.inputs.shape.size();
  const double most = workload.inputs.bags.empty() ? 0.02 : 0.01;
  recipe.optimizer.type = "adamw";
  recipe.optimizer.learning_rate = rounded(std::clamp(most * 300 / inputs, 0.002, most));
  recipe.optimizer.weight_decay = 0.06;
  recipe.optimizer.beta2 = 0.99;
}

double batch_size_for(const Workload& workload) {
  const double most = workload.inputs.bags.empty() ? 256 : 128;
  return 16 * std::round(std::clamp(2 * std::sqrt(workload.train_rows), 16.0, most) / 16);
}

/// Steps grow more slowly than the rows, until there are only a few epochs.
double epochs_for(const Workload& workload, const Budget& budget, double cost) {
  const double rows = workload.train_rows;
  const double steps =
      budget.steps * std::pow(rows / 1000, 0.4) * std::min(std::sqrt(usual_cost / cost), 1.0);
  // Embeddings of words learn their rows by heart within a few epochs.
  const double most = workload.inputs.bags.empty() ? 300 : 20;
  return std::round(std::clamp(steps * batch_size_for(workload) / rows, 4.0, most));
}

/// Networks with room to spare, each of which keeps the weights that did best on its held-out rows.
/// A noisy table peaks within a few epochs and a clean one at the very end, so one recipe suits
/// both.
Recipe large_network(const StatedRecipe& given, const Workload& workload, const Budget& budget,
                     const Registry& registry) {
  const StatedSettings& stated = given.stated;
  const double rows = workload.train_rows;
  Recipe recipe = given.recipe;
  choose_layers(recipe, workload, budget);
  const double cost = resolve_network(recipe, workload, registry);
  if (!stated.batch_size) recipe.batch_size = batch_size_for(workload);
  if (!stated.epochs) recipe.epochs = epochs_for(workload, budget, cost);
  if (stated.optimizer && !stated.epochs) {
    // The steps were tuned at a rate of 0.02, and a lower one needs more.
    const double slower = std::sqrt(0.02 / recipe.optimizer.learning_rate);
    recipe.epochs = std::round(recipe.epochs * std::clamp(slower, 1.0, 4.0));
  }
  if (!stated.optimizer) {
    choose_optimizer(recipe, workload, budget);
    if (!stated.schedule) {
      recipe.schedule = {
          .type = ScheduleType::cosine, .floor = 0, .warmup = rounded(0.03 * recipe.epochs)};
    }
  }

  // The members of an ensemble hold out rows of their own, except in a forecast.
  const int members = stated.members ? recipe.members : members_for(workload, budget);
  const bool has_own_rows = members > 1 && !workload.is_forecast;
  if (!stated.epochs && !stated.early_stopping && (workload.has_validation || has_own_rows)) {
    recipe.early_stopping = {.patience =
                                 std::max<std::int64_t>(std::llround(recipe.epochs / 3), 3)};
  }
  // Only a penalty keeps it from overfitting by the end of the schedule.
  if (!recipe.early_stopping && !stated.l1) recipe.l1 = rounded(0.02 / std::sqrt(rows));

  if (stated.epochs || stated.optimizer) return recipe;
  if (!stated.averaging) {
    // Over the last twentieth of the steps, or so.
    const double steps = recipe.epochs * std::max(rows / recipe.batch_size, 1.0);
    recipe.averaging = 1 - rounded(std::min(20 / steps, 0.1));
  }
  if (!stated.temperature && workload.has_probabilities()) recipe.temperature.reset();
  return recipe;
}

/// With many inputs for its rows, a network learns their noise unless a penalty silences the
/// useless ones. Such a network is worse where all inputs count, so it must win clearly.
std::vector<Candidate> large_networks(const StatedRecipe& given, const Workload& workload,
                                      const Budget& budget, const Registry& registry) {
  std::vector<Candidate> candidates{{large_network(given, workload, budget, registry)}};
  const int inputs = workload.inputs.shape.size();
  const bool is_wide = inputs >= 30 && 8.0 * inputs >= workload.train_rows;
  if (is_wide && workload.inputs.bags.empty() && !given.stated.l1 && !given.stated.optimizer) {
    candidates.push_back({sparse_network(given, workload, registry), 1.3});
  }
  return candidates;
}

/// The Poisson loss aims at the mean, as the squared error does, but a few large answers do not
/// drown the rest. A forecast does without, since its trend would grow exponentially.
StatedRecipe with_loss(StatedRecipe given, const Workload& workload) {
  if (workload.has_skewed_target && !workload.is_forecast &&
      !given.recipe.network.contains("loss")) {
    given.recipe.network["loss"] = "poisson";
  }
  return given;
}

}  // namespace

std::vector<Candidate> table_recipes(const StatedRecipe& given, const Workload& workload,
                                     const Registry& registry) {
  const double rows = workload.train_rows;
  const Effort effort = given.recipe.effort.value_or(Effort::standard);
  const Budget budget = budget_of(effort, given, workload);
  // Plain gradient descent barely moves the large network in the steps that it gets.
  const bool is_adaptive = given.recipe.optimizer.beta2 || given.recipe.optimizer.smoothing;
  const bool is_large =
      is_adaptive && rows >= (workload.is_forecast ? fewest_forecast_rows : fewest_stopped_rows);
  std::vector<Candidate> candidates =
      is_large ? large_networks(with_loss(given, workload), workload, budget, registry)
               : small_networks(given, workload, registry);
  if (rows < fewest_compared_rows) return candidates;
  for (Candidate& candidate : candidates) {
    candidate.recipe.effort = effort;
    if (!given.stated.members) candidate.recipe.members = members_for(workload, budget);
  }
  return candidates;
}

}  // namespace netling
