#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "data/examples.h"

namespace netling {

/// How probabilities become a class. Without a positive class, the likeliest is answered.
struct Decision {
  int positive = -1;      ///< With two classes, the one that the threshold is for.
  float threshold = 0.5;  ///< The positive class is answered at this probability and above.
  std::vector<float> label_thresholds{};  ///< For several labels, unless all have `threshold`.

  [[nodiscard]] float threshold_of(std::size_t label) const {
    return label_thresholds.empty() ? threshold : label_thresholds[label];
  }
};

/// A model's answers for some rows. Classification fills `classes` and `probabilities`, and
/// regression fills `values`. Several labels have `probabilities`, and `values` of 0 or 1.
struct Predictions {
  std::size_t count = 0;
  std::size_t width = 0;              ///< The number of labels, or of targets.
  std::vector<std::int32_t> classes;  ///< [count], indexes into the labels.
  std::vector<float> probabilities;   ///< [count][width].
  std::vector<double> values;         ///< [count][width], in the targets' own units.
  /// [count]: 1 for a picture unlike the training ones. Empty where a model cannot tell.
  std::vector<std::uint8_t> unfamiliar;

  /// Fills `classes` from `probabilities`.
  void decide(const Decision& decision);
};

/// Predictions beside the right answers.
struct Outcomes {
  std::vector<Row> rows;
  Predictions predicted;
  std::vector<std::int32_t> classes;  ///< [rows].
  std::vector<double> values;         ///< [rows][targets].
  double loss = 0;                    ///< The mean over the rows, or over their steps.
  /// Where each step of a row has an answer: how many there are, and how many were guessed right.
  double steps = 0;
  double right_steps = 0;
  /// For reconstruction, where each row's predicted value is its error: the sum of each input, and
  /// then the sums of all their squares and of all absolute errors.
  std::vector<double> sums;

  /// Adds the outcomes of further rows.
  void append(const Outcomes& more);
};

}  // namespace netling
