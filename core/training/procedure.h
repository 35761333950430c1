#pragma once

#include <optional>
#include <vector>

#include "metrics/report.h"
#include "training/handover.h"
#include "training/progress.h"
#include "training/run.h"

namespace netling {

/// Refuses, before anything trains, a number of folds that the data cannot give. Then fold i is
/// `Run(data, recipe, {.fold = Fold{i, count}})`, its result is its test scores, and fold_scores()
/// combines those. Give folds the recipe as it was stated: each then makes its own choices, from
/// its own training rows.
void check_folds(const Dataset& data, const Json& recipe, int count,
                 const RunOptions& options = {});

/// What is to be trained next: `count` folds of `recipe`, or for a refit the run itself again.
struct NextStage {
  Stage stage = Stage::refit;
  RecipeJson recipe;
  double count = 0;
  NETLING_FIELDS(stage, recipe, count)
};

/// The order of a whole training: the run, then its folds, then the refit on all rows. Its caller
/// does the training, in whatever slices and on whatever threads or workers it has.
class Procedure {
 public:
  /// `recipe` is what the folds train. `folds` is refused now if the data cannot give them.
  Procedure(Run& run, Json recipe, std::optional<int> folds, bool refit);

  /// Is called when the run has ended, and after each stage. Nothing means that the run's model is
  /// the result. `folds` are the test scores of each, if they were the last stage.
  std::optional<NextStage> proceed(Run& run, std::vector<Scores> folds = {});

  /// The run's model, with the report of the whole.
  Model finish(Run run);

 private:
  Json recipe_;
  std::optional<int> folds_;  // these two, while they are still to come
  bool refits_;
  std::optional<Handover> first_;  // from the end of the first run, once another stage has begun
};

}  // namespace netling
