#include "training/defaults.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "training/layer_list.h"

// The numbers here were tuned by five-fold scores on 41 tables of 57 to 10,000 rows, against
// scikit-learn's linear models and MLP, and on MNIST and Fashion-MNIST. docs/recipe.md lists them.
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

/// Under this many training rows nothing can be compared, and the rows are to be fitted.
constexpr double fewest_compared_rows = 30;
/// From this many, validation rows are numerous enough to choose an epoch by, and wider layers
/// and a smooth activation pay.
constexpr double many_rows = 2000;

void choose_network(Recipe& recipe, const StatedSettings& stated, const Workload& workload,
                    const NetworkKind& kind) {
  const double rows = workload.train_rows;
  Json layers;
  if (recipe.optimizer.mutates()) {
    add_dense(layers, 8, "tanh");  // it changes one weight a step, so there must be few
  } else if (workload.inputs.shape.is_image) {
    add_image_layers(layers, workload.inputs.shape);
  } else {
    const double width = (rows < many_rows ? 32 : rows < 20'000 ? 64 : 128) * kind.width;
    const bool tiny = rows < fewest_compared_rows;
    const char* activation = kind.saturates ? "tanh" : rows < many_rows ? "relu" : "gelu";
    for (int layer = 0; layer < kind.depth; ++layer) {
      add_dense(layers, std::max(static_cast<int>(width), std::min(workload.classes, 256)),
                activation, tiny ? 0 : kind.dropout);
    }
    if (!stated.l1) recipe.l1 = rounded(kind.l1 / std::sqrt(rows));
    if (!stated.l2) recipe.l2 = tiny ? 0.001 : rounded(kind.l2 / rows);
  }
  set_layers(recipe, std::move(layers), workload);
}

/// `cost` is the network's row_cost().
void choose_training(Recipe& recipe, const StatedSettings& stated, const Workload& workload,
                     double cost, const NetworkKind& kind) {
  const double rows = workload.train_rows;
  const bool images = workload.inputs.shape.is_image;
  if (recipe.optimizer.mutates()) {
    if (!stated.batch_size) recipe.batch_size = all_rows;
    if (!stated.epochs) recipe.epochs = rounded(std::clamp(2e10 / (rows * cost), 100.0, 5000.0));
    return;
  }

  if (!stated.batch_size) {
    // About 24 steps an epoch, in batches that the kernels run at full speed.
    const double most_rows = images ? 64 : rows < 50'000 ? 128 : 256;
    recipe.batch_size =
        std::bit_floor(static_cast<unsigned>(std::clamp(rows / 17, 16.0, most_rows)));
  }
  if (!stated.optimizer) {
    recipe.optimizer.learning_rate = images || cost > 30'000 ? 0.003 : kind.rate;
    if (!stated.schedule) recipe.schedule = {.type = ScheduleType::cosine, .floor = 0};
  }
  if (stated.epochs) return;

  // Our own networks for tables can train to the end of their schedule without overfitting. One
  // for images has the room to learn its rows by heart, and is then far too sure.
  const bool is_ours = !stated.layers && !stated.optimizer;
  const bool safe = is_ours && !images;
  if (!stated.early_stopping && workload.has_validation && (!safe || rows >= many_rows)) {
    recipe.early_stopping = StoppingSettings();
  }
  if (!stated.temperature && is_ours && workload.classes > 0) recipe.temperature.reset();

  // The work allowed, in multiply-adds of the forward pass, takes about a second for a table of
  // 10,000 rows and 20 seconds for images, on one browser thread.
  const double work = images ? 1.7e11 : 5e9 * std::sqrt(std::max(rows / 6500, 1.0));
  const double wanted = rows < fewest_compared_rows ? 1000 : safe || images ? kind.epochs : 300;
  recipe.epochs = std::round(std::clamp(work / (rows * cost), 5.0, wanted));
}

}  // namespace

std::vector<Candidate> default_recipes(const StatedRecipe& given, const Workload& workload,
                                       const Registry& registry) {
  const StatedSettings& stated = given.stated;
  const bool open = !stated.layers && !stated.optimizer && !workload.inputs.shape.is_image &&
                    workload.train_rows >= fewest_compared_rows;
  std::array kinds{moderate, shallow, wide, linear};
  if (workload.is_forecast && !stated.layers) {
    kinds = {moderate, shallow, curved_trend, linear_trend};
    if (workload.train_rows < fewest_compared_rows) kinds[0] = linear_trend;
  }
  std::vector<Candidate> candidates;
  for (const NetworkKind& kind : kinds) {
    Recipe recipe = given.recipe;
    if (!stated.layers) choose_network(recipe, stated, workload, kind);
    choose_training(recipe, stated, workload, resolve_network(recipe, workload, registry), kind);
    candidates.push_back({std::move(recipe), kind.error_factor});
    if (!open) break;
  }
  return candidates;
}

}  // namespace netling
