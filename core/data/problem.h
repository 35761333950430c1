#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/json.h"
#include "data/dataset.h"
#include "data/encoder.h"

namespace netling {

/// The schemas of the recipe's `target`, `task`, `positive`, `scaleTarget`, `columns`, `derived`
/// and `split`, as an object of properties. Defaults that depend on the data come from Problem.
const Json& data_schema();

/// Rows of a data set, each list in rising order.
struct Split {
  std::vector<Row> train;
  std::vector<Row> validation;
  std::vector<Row> test;
};

/// What a recipe's data settings mean for one data set: the task, the columns and the rows.
class Problem {
 public:
  struct State;

  /// Checks and reads the data settings of `recipe`, and its `seed`; other keys are passed over.
  Problem(const Dataset& data, const Json& recipe);

  /// The data settings with every default written out. They give the same problem again.
  [[nodiscard]] const Json& settings() const;
  /// What reading and preparing dropped, changed or noticed. Encoder::notes() follows them.
  [[nodiscard]] const std::vector<std::string>& notes() const;
  /// `task`, `columns` and `classes`, as `Plan` in web/engine/types.
  [[nodiscard]] Json describe() const;

  /// Every row that has a target.
  [[nodiscard]] const std::vector<Row>& rows() const;
  /// How many of those rows each class has; empty for regression.
  [[nodiscard]] std::span<const std::uint32_t> class_counts() const;
  [[nodiscard]] const Split& split() const;
  /// The parts of k-fold cross-validation over rows(). A fold's `test` is its held-out part, and
  /// its validation rows come from its training part.
  [[nodiscard]] std::vector<Split> folds(int count) const;

  /// Fits an encoder on these rows alone.
  [[nodiscard]] Encoder fit(std::span<const Row> train) const;

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace netling
