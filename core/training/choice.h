#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "training/time_limit.h"
#include "training/trainer.h"
#include "training/training_data.h"

namespace netling {

/// Whether candidates can be told apart on this many training rows in about half a second.
bool can_compare(std::span<const Candidate> candidates, const Encoder& encoder, std::size_t rows);

/// Picks the best of a run's candidates, by cross-validating one network of each within the
/// training rows and on no others.
class Choice {
 public:
  explicit Choice(const TrainingData& data);

  /// Returns whether there is more to do.
  bool advance(const TimeLimit& limit);
  [[nodiscard]] double share_done() const;
  [[nodiscard]] const Recipe& best() const;

 private:
  /// One candidate in training on one fold.
  struct Attempt {
    Attempt(const Recipe& recipe, const TrainingData& data, std::span<const Row> rows);

    Model model;
    Trainer trainer;
    std::int64_t steps;
    std::int64_t steps_at_once;
  };

  [[nodiscard]] std::size_t attempts() const { return folds_.size() * shortened_.size(); }

  const TrainingData& data_;
  std::vector<Recipe> shortened_;  // the candidates, with the epochs that they are tried for
  std::vector<Split> folds_;
  std::vector<double> errors_;
  std::size_t ended_ = 0;
  std::unique_ptr<Attempt> attempt_;
};

}  // namespace netling
