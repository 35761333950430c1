#include "training/small_networks.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "training/layer_list.h"

// The numbers here were tuned by five-fold scores on 41 tables of 57 to 10,000 rows, against
// scikit-learn's linear models and MLP. docs/recipe.md lists them.
namespace netling {
namespace {

/// One kind of network for a table.
struct NetworkKind {
  int depth;
  double width;  ///< As a multiple of the width that suits the number of rows.
  bool saturates;
  double dropout;
  double l1;  ///< Over the root of the training rows, as the noise in a gradient falls.
  double l2;  ///< Over the training rows, so that it weighs as a fixed prior does.
  double epochs;
  double error_factor;
  double rate = 0.01;
  bool embeds = false;
};

constexpr NetworkKind moderate{2, 1, false, 0.2, 0, 2, 60, 1};
/// For noisy targets with few useful inputs.
constexpr NetworkKind shallow{1, 0.5, true, 0, 0.11, 3, 60, 1};
/// For clean targets with fine structure.
constexpr NetworkKind wide{2, 1.5, false, 0.1, 0, 0.3, 100, 1.02};
/// For targets where a hidden layer finds only noise.
constexpr NetworkKind linear{0, 0, false, 0, 0, 2, 60, 1.02};
/// In place of those two for forecasts. Dropout and penalties flatten a trend, and what they take
/// off its slope grows with the distance from the training rows.
constexpr NetworkKind curved_trend{1, 2, false, 0, 0, 0.1, 150, 1};
constexpr NetworkKind linear_trend{0, 0, false, 0, 0, 0.02, 200, 0.9, 0.05};
/// For long forecasts, from inputs with thresholds or spikes such as the hour of the day.
constexpr NetworkKind embedded{2, 1, false, 0.05, 0, 0.3, 60, 1.02, 0.01, true};

/// From this many, validation rows are numerous enough to choose an epoch by, and wider layers
/// and a smooth activation pay.
constexpr double many_rows = 2000;

std::vector<NetworkKind> kinds_for(const Workload& workload) {
  const bool compares = workload.train_rows >= fewest_compared_rows;
  if (!compares) return {workload.is_forecast ? linear_trend : moderate};
  if (!workload.is_forecast) return {moderate, shallow, wide, linear};
  std::vector kinds{moderate, shallow, curved_trend, linear_trend};
  if (workload.train_rows >= many_rows && !workload.inputs.numbers.empty()) {
    kinds.push_back(embedded);
  }
  return kinds;
}

Recipe small_network(const StatedRecipe& given, const Workload& workload, const NetworkKind& kind,
                     const Registry& registry) {
  const StatedSettings& stated = given.stated;
  const double rows = workload.train_rows;
  const bool tiny = rows < fewest_compared_rows;
  Recipe recipe = given.recipe;

  const double width = (rows < many_rows ? 32 : 64) * kind.width;
  const char* activation = kind.saturates ? "tanh" : rows < many_rows ? "relu" : "gelu";
  Json layers;
  for (int layer = 0; layer < kind.depth; ++layer) {
    add_dense(layers, std::max(static_cast<int>(width), std::min(workload.classes, 256)),
              activation, tiny ? 0 : kind.dropout);
  }
  set_layers(recipe, std::move(layers), workload);
  if (kind.embeds && !recipe.network.contains("embeddings")) {
    recipe.network["embeddings"] = Json::object();
  }
  if (!stated.l1) recipe.l1 = rounded(kind.l1 / std::sqrt(rows));
  if (!stated.l2) recipe.l2 = tiny ? 0.001 : rounded(kind.l2 / rows);

  // With another optimiser the penalties may no longer prevent overfitting.
  const TrainingNeeds needs = stated.optimizer ? TrainingNeeds()
                                               : TrainingNeeds{.rate = kind.rate,
                                                               .epochs = kind.epochs,
                                                               .stops_early = rows >= many_rows,
                                                               .calibrates = true};
  choose_training(recipe, stated, workload, resolve_network(recipe, workload, registry), needs);
  return recipe;
}

}  // namespace

Recipe sparse_network(const StatedRecipe& given, const Workload& workload,
                      const Registry& registry) {
  return small_network(given, workload, shallow, registry);
}

std::vector<Candidate> small_networks(const StatedRecipe& given, const Workload& workload,
                                      const Registry& registry) {
  std::vector<Candidate> candidates;
  for (const NetworkKind& kind : kinds_for(workload)) {
    candidates.push_back({small_network(given, workload, kind, registry), kind.error_factor});
    if (given.stated.optimizer) break;
  }
  return candidates;
}

}  // namespace netling
