#pragma once

#include <vector>

#include "data/encoder.h"
#include "data/inputs.h"
#include "layers/registry.h"
#include "model/recipe.h"
#include "training/picture_traits.h"

namespace netling {

/// The sizes that the defaults follow from.
struct Workload {
  Inputs inputs;
  Task task = Task::classification;
  int classes = 0;  ///< 0 for any task but classification.
  int targets = 1;  ///< For reconstruction, the inputs.
  double train_rows = 0;
  bool has_validation = false;
  bool is_forecast = false;
  bool has_skewed_target = false;
  const Windows* windows = nullptr;  ///< For language.
  PictureTraits pictures{};  ///< Found only where layers or augmentation are left to Netling.
  int columns = 0;           ///< Of a table.
  bool has_pixels = false;   ///< For reconstruction: its inputs lie from 0 to 1.

  [[nodiscard]] bool has_probabilities() const {
    return task != Task::regression && task != Task::reconstruction;
  }
};

/// Under this many training rows nothing can be compared, and the rows are to be fitted.
inline constexpr double fewest_compared_rows = 30;

/// What suits a network. These values are for one of which nothing is known.
struct TrainingNeeds {
  double rate = 0.01;
  double epochs = 300;  ///< At most.
  bool stops_early = true;
  bool calibrates = false;
};

/// Fills in the optimiser, batches and epochs that are not stated. `cost` is the row_cost().
void choose_training(Recipe& recipe, const StatedSettings& stated, const Workload& workload,
                     double cost, const TrainingNeeds& needs);

struct Candidate {
  Recipe recipe;
  /// Multiplies its error when candidates are compared: an extreme choice must win clearly.
  double error_factor = 1;
};

/// Recipes that add a network, an optimiser and a stopping rule to what is stated. There are
/// several when sizes alone cannot tell which network suits a table. A run then compares them, and
/// the first is the safest without that.
std::vector<Candidate> default_recipes(const StatedRecipe& given, const Workload& workload,
                                       const Registry& registry);

}  // namespace netling
