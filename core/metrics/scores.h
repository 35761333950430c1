#pragma once

#include <span>
#include <string>

#include "common/json.h"
#include "metrics/outcomes.h"

// Scores follow scikit-learn's definitions and have the shape of `Scores` in bindings/types.
// One that is undefined is left out. Each function needs at least one row.
namespace netling {

/// `positive` is the class that two-class scores are about, or -1. `commonest` is the class that
/// the baseline always answers. Macro means cover the classes that occur or are predicted, and a
/// ratio with nothing to divide by is 0.
Json classification_scores(const Outcomes& outcomes, std::span<const std::string> labels,
                           int positive, int commonest);

/// `means` is what the baseline always answers for each target.
Json regression_scores(const Outcomes& outcomes, std::span<const std::string> targets,
                       std::span<const double> means);

/// The accuracy, or the R², RMSE and MAE, of other `answers` to the same rows: classes or values.
Json answer_scores(Outcomes outcomes, std::span<const double> answers);

/// Accuracy, or the targets' mean R² (NaN when undefined): the one score of the training curves.
double main_score(const Outcomes& outcomes);

/// `Folds` in bindings/types: each score's mean and deviation (dividing by n, as NumPy does)
/// over the folds that have it. Supports and confusion matrices are averaged like the rest.
Json fold_scores(const Json& each);

/// Sets `scores[name]` unless the value is infinite or NaN.
void put_score(Json& scores, const char* name, double value);

/// A list by rising `key`. Ties keep their order.
Json rank_by(const Json& list, double (*key)(const Json&));

}  // namespace netling
