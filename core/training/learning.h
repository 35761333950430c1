#pragma once

#include <vector>

#include "training/training.h"

namespace netling {

/// Has a run learn from rows that are not in its data, one step for each row, in their order.
class RowLearner {
 public:
  /// Refuses, before anything is learnt, a row without its answer and a run that cannot learn so.
  RowLearner(Training& training, const Dataset& rows);

  /// Goes on for about `seconds`, and returns whether rows are left. If the numbers stop being
  /// finite, it undoes this call's steps and refuses.
  bool advance(Training& training, double seconds);

  /// The model's loss on each row so far, from just before it learnt from that row.
  [[nodiscard]] const std::vector<double>& losses() const { return losses_; }

 private:
  Encoded encoded_;
  std::vector<double> losses_;
};

}  // namespace netling
