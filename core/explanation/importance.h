#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "common/fields.h"
#include "explanation/mixer.h"

namespace netling {

/// How much the validation loss rises when one column's values are shuffled.
struct Importance {
  std::string column;
  double mean = 0;
  double deviation = 0;
  NETLING_FIELDS(column, mean, deviation)
};

/// Rows with their right answers: one class each, or their targets as the network sees them.
struct AnsweredRows {
  FeatureRows rows;
  std::vector<std::int32_t> classes{};
  std::vector<float> targets{};
};

/// Permutation importance, a few milliseconds at a time. The model must outlive it, and keep its
/// weights.
class Shuffler {
 public:
  /// Measures the rise of the loss. `sample` gives at most as many rows as it is asked for.
  Shuffler(Model& model, const Answering& how, const std::function<AnsweredRows(double)>& sample);
  /// Needs no data: measures how far the answers for the model's background move, on average. That
  /// is in the target's units, or in probability, and for several targets in their deviations.
  explicit Shuffler(Model& model);

  /// Returns whether there is more to do.
  bool step();
  [[nodiscard]] double share_done() const;
  /// Once it is done: one for each column, largest first.
  std::vector<Importance> take();

 private:
  [[nodiscard]] double affordable_swaps() const;
  void begin(FeatureRows rows);
  Outcomes answer(int column);
  [[nodiscard]] double distance(const Predictions& moved) const;

  Model& model_;
  Mixer mixer_;
  std::vector<std::string> columns_;
  AnsweredRows answers_;
  std::size_t repeats_ = 0;
  Outcomes unshuffled_;

  Random random_{0};
  std::vector<Row> donors_;
  std::vector<double> changes_;  // of the column that is being shuffled
  std::vector<Importance> finished_;
};

}  // namespace netling
