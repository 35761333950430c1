#pragma once

#include <optional>
#include <span>
#include <string>

#include "metrics/scores.h"

// Scores of several labels at once, by scikit-learn's definitions with `zero_division=0`.
namespace netling {

/// One label as outcomes of two classes, of which the second is yes. Without `label`, every label
/// of every row is one outcome. It is what ROC curves and calibration take.
Outcomes as_two_classes(const Outcomes& outcomes, std::optional<std::size_t> label = {});

/// `shares` is how often each label is yes in the training rows. The baseline answers yes where
/// that is over a half.
Scores label_scores(const Outcomes& outcomes, std::span<const std::string> labels,
                    std::span<const double> shares);

/// The mean of the labels' F1.
double mean_f1(const Outcomes& outcomes);

}  // namespace netling
