#pragma once

#include "common/json.h"
#include "data/dataset.h"
#include "training/setup.h"

// Choosing and judging recipes. Every fold, trial and refit is an ordinary Run, so each can be
// sliced and can run in a worker or thread of its own.
namespace netling {

/// Refuses, before anything trains, a number of folds that the data cannot give. Then fold i is
/// `Run(data, recipe, {.fold = Fold{i, count}})`, its result is `scores(Part::test)`, and
/// fold_scores() in metrics/scores.h combines the list of those into the report's `folds`. Give
/// folds the recipe as it was stated: each then makes its own choices, from its own training rows.
void check_folds(const Dataset& data, const Json& recipe, int count);

/// Resolved recipes around `recipe`, over learning rates and layer sizes: `{first, reserve}`. Those
/// of the first round, which starts with the recipe itself, all train. Only a large table has a
/// reserve. A trial is `{recipe, validation: scores(Part::validation)}` of a finished run.
Json search_candidates(const Dataset& data, const Json& recipe, const RunOptions& options = {});

/// Those of the reserve that have the rate which did best at the smallest size, by the `trials`
/// of the first round. There are at most two.
Json second_round(const Json& candidates, const Json& trials);

/// Orders a list of trials by their validation loss, best first.
Json rank_trials(const Json& trials);

/// The recipe that trains a report's model again on all rows, for as long as that one trained and
/// with its threshold.
Json refit_recipe(const Json& report);

/// The report for that second model: the first one's scores, labelled as such.
Json refit_report(Json report);

}  // namespace netling
