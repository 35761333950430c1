#pragma once

#include <memory>
#include <optional>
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

struct Splitter;

/// One of the parts of k-fold cross-validation.
struct Fold {
  int index = 0;
  int count = 0;
};

/// The forecast that repeats the last season.
struct LastSeason {
  const char* season;           ///< `year`, `week` or `day`, or `value` for times without cycles.
  std::vector<double> answers;  ///< [row][target], or each row's class.
};

/// What a recipe's data settings mean for one data set: the task, the columns and the rows.
class Problem {
 public:
  struct State;

  /// Checks and reads the data settings of `recipe`, its `seed`, and what its network may embed.
  /// A `fold` takes the place of the split, and its own training rows choose the inputs.
  Problem(const Dataset& data, const Json& recipe, const std::optional<Fold>& fold = {});
  /// With the targets and inputs of an earlier model, whose checked `recipe` and `encoder` these
  /// are. `encoded` has the data's answers and notes. It settles only the split.
  Problem(const Dataset& data, const Json& recipe, const Encoder& encoder, const Encoded& encoded);

  /// The data settings with every default written out. They give the same problem again.
  [[nodiscard]] const Json& settings() const;
  /// What reading and preparing dropped, changed or noticed. Encoder::notes() follows them.
  [[nodiscard]] const std::vector<std::string>& notes() const;
  /// `task`, `columns` and `classes`, as `Plan` in bindings/types.
  [[nodiscard]] Json describe() const;

  /// Every row that has a target, or the sample of them that `size` asks for.
  [[nodiscard]] const std::vector<Row>& rows() const;
  /// How many of those rows each class has; empty for regression.
  [[nodiscard]] std::span<const std::uint32_t> class_counts() const;
  /// The class of each of the data's rows; empty for regression.
  [[nodiscard]] std::span<const std::int32_t> classes() const;
  [[nodiscard]] const Split& split() const;
  /// What dealt it.
  [[nodiscard]] const Splitter& splitter() const;
  /// The parts of k-fold cross-validation over rows(). A fold's `test` is its held-out part, and
  /// its validation rows come from its training part.
  [[nodiscard]] std::vector<Split> folds(int count) const;
  /// The same over some of those rows, and without validation rows.
  [[nodiscard]] std::vector<Split> folds_of(std::span<const Row> rows, int count) const;

  /// Whether the held-out rows are the latest.
  [[nodiscard]] bool is_forecast() const;
  /// How many separate cases some rows are worth, as those of one group say much the same.
  [[nodiscard]] double cases(std::span<const Row> rows) const;
  /// For rows that are held out by time, from the rows before them. Otherwise nothing.
  [[nodiscard]] std::optional<LastSeason> last_season(std::span<const Row> rows) const;

  /// Whether every target is never negative, and has a long tail in these rows.
  [[nodiscard]] bool has_skewed_target(std::span<const Row> train) const;
  void refuse_negative_target() const;

  /// Fits an encoder on these rows alone.
  [[nodiscard]] Encoder fit(std::span<const Row> train) const;
  /// All of the data, with its answers.
  [[nodiscard]] Encoded encode(const Encoder& encoder) const;
  /// The rows of the language task. Null for the others.
  [[nodiscard]] const Windows* windows() const;

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace netling
