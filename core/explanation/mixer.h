#pragma once

#include <memory>
#include <span>
#include <vector>

#include "data/encoding/feature_rows.h"
#include "explanation/split_network.h"
#include "model/model.h"

namespace netling {

/// A model's answers for rows that are mixed from the cells of others.
class Mixer {
 public:
  /// Refuses a model without columns. The model must outlive it, and keep its weights. Without
  /// `may_split`, every example is encoded and runs through the whole network.
  Mixer(Model& model, const Answering& how, bool may_split = true);

  /// Takes the rows that swaps are among.
  void load(FeatureRows rows);
  [[nodiscard]] const FeatureRows& rows() const { return rows_; }

  /// The first swap may go on from the last of the call before. The loss is against the classes or
  /// targets of `answers`, if it has any.
  Outcomes answer(std::span<const Swap> swaps, const Examples& answers = {});

  /// About how many multiply-adds one swap takes.
  [[nodiscard]] double cost() const { return cost_; }
  /// How many swaps take a few milliseconds.
  [[nodiscard]] std::size_t slice() const;
  /// How many rows it can load in modest memory.
  [[nodiscard]] double room() const;

 private:
  Encoded encode(std::span<const Swap> swaps);

  Model& model_;
  Answering how_;
  std::vector<std::unique_ptr<SplitNetwork>> splits_;  // one for each member, or none
  double cost_ = 0;
  FeatureRows rows_;
  std::vector<FeatureValues> views_;  // these two without splits
  std::vector<Row> sources_;          // of each cell of the last example
};

/// A model's background or, if it has none, its typical row. Refuses a model without columns.
FeatureRows background_of(const Model& model);

/// For one of answer_names(): a probability, or a value in its target's units.
inline double answer_at(const Predictions& predictions, std::size_t row, std::size_t output) {
  const std::size_t at = row * predictions.width + output;
  return predictions.probabilities.empty() ? predictions.values[at] : predictions.probabilities[at];
}

}  // namespace netling
