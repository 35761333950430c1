#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "explanation/mixer.h"
#include "explanation/shapley.h"

namespace netling {

/// The Shapley values of one row's columns. A column that is left out of a coalition takes its cell
/// from a background row, and the values are the weighted mean over those rows.
class ColumnGame {
 public:
  /// The mixer holds the background and then the row. `answers` are for each of those, in `output`.
  ColumnGame(Mixer& mixer, std::size_t output, std::vector<double> answers,
             std::vector<double> weights);

  /// Works for a few milliseconds, and returns whether there is more to do.
  bool step();
  [[nodiscard]] double share_done() const;
  /// For each column, once it is done.
  [[nodiscard]] std::vector<double> values() const;

 private:
  /// Against one background row. A column whose cell is the same in both takes no part.
  struct Round {
    std::vector<int> columns;
    Shapley shapley;
  };

  Mixer& mixer_;
  std::size_t output_;
  std::vector<double> answers_;
  std::vector<double> weights_;  // of the background rows
  std::vector<Round> rounds_;
  std::vector<Swap> swaps_;
  std::vector<double> worths_;
};

}  // namespace netling
