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

/// A search over learning rates and layer sizes around `recipe`, as `{next, left, trials, …}`.
/// While `next` lists recipes, train each and give continue_search() the results. `left` is the
/// most that are still to train, those included. `trials` is `{recipe, validation}` of the others,
/// best first.
Json begin_search(const Dataset& data, const Json& recipe, const RunOptions& options = {});

/// `results[i]` is `scores(Part::validation)` of `next[i]`, or the message with which it diverged.
/// Those are left out, as a rate that is too high is one of the things that a search finds out, and
/// the search is refused if no other remains.
Json continue_search(Json search, const Json& results);

/// The recipe that trains a report's model again on all rows, for as long as that one trained and
/// with its threshold.
Json refit_recipe(const Json& report);

/// The report for that second model: the first one's scores, labelled as such.
Json refit_report(Json report);

}  // namespace netling
