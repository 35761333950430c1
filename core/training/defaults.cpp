#include "training/defaults.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "common/error.h"
#include "training/head_defaults.h"
#include "training/language_defaults.h"
#include "training/layer_list.h"
#include "training/picture_defaults.h"
#include "training/reconstruction_defaults.h"
#include "training/sequence_defaults.h"
#include "training/table_defaults.h"

// The numbers here were tuned on 41 tables of 57 to 10,000 rows, and on MNIST and Fashion-MNIST.
// docs/recipe.md lists them.
namespace netling {

void choose_training(Recipe& recipe, const StatedSettings& stated, const Workload& workload,
                     double cost, const TrainingNeeds& needs) {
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
    recipe.optimizer.learning_rate = images || cost > 30'000 ? 0.003 : needs.rate;
    if (!stated.schedule) recipe.schedule = {.type = ScheduleType::cosine, .floor = 0};
  }
  if (stated.epochs) return;

  if (!stated.early_stopping && workload.has_validation && needs.stops_early) {
    recipe.early_stopping = StoppingSettings();
  }
  if (!stated.temperature && needs.calibrates && workload.has_probabilities())
    recipe.temperature.reset();

  // The work allowed, in multiply-adds of the forward pass, takes about a second for a table of
  // 10,000 rows and 20 seconds for images, on one browser thread.
  const double work = images ? 1.7e11 : 5e9 * std::sqrt(std::max(rows / 6500, 1.0));
  const double wanted = rows < fewest_compared_rows ? 1000 : images ? 60 : needs.epochs;
  recipe.epochs = std::round(std::clamp(work / (rows * cost), 5.0, wanted));
}

namespace {

/// For stated layers, or for mutation.
Recipe plain_recipe(const StatedRecipe& given, const Workload& workload, const Registry& registry) {
  Recipe recipe = given.recipe;
  if (!given.stated.layers) {
    Json layers;
    add_dense(layers, 8, "tanh");  // it changes one weight a step, so there must be few
    set_layers(recipe, std::move(layers), workload);
  }
  choose_training(recipe, given.stated, workload, resolve_network(recipe, workload, registry), {});
  return recipe;
}

}  // namespace

std::vector<Candidate> default_recipes(const StatedRecipe& given, const Workload& workload,
                                       const Registry& registry) {
  if (workload.task == Task::reconstruction) {
    return {{reconstruction_recipe(given, workload, registry)}};
  }
  if (given.recipe.network.contains("codeSize")) {
    refuse_at(code::bad_recipe, {"codeSize"}, {"is for reconstruction."}, {"Leave it out."});
  }
  if (given.recipe.base) return head_recipes(given, workload, registry);
  if (workload.windows != nullptr) return {{language_recipe(given, workload, registry)}};
  const StatedSettings& stated = given.stated;
  if (workload.inputs.shape.is_sequence()) return {{sequence_recipe(given, workload, registry)}};
  const bool chooses_network = !stated.layers && !given.recipe.optimizer.mutates();
  if (chooses_network && !workload.inputs.shape.is_image) {
    return table_recipes(given, workload, registry);
  }
  Recipe recipe = (chooses_network ? picture_recipe : plain_recipe)(given, workload, registry);
  if (recipe.network.value("augmentation", Json()) == true) choose_augmentation(recipe, workload);
  return {{std::move(recipe)}};
}

}  // namespace netling
