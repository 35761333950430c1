#pragma once

#include "model/recipe.h"

namespace netling {

/// The learning rate over time.
class Schedule {
 public:
  explicit Schedule(const Recipe& recipe)
      : settings_(recipe.schedule), rate_(recipe.optimizer.learning_rate), epochs_(recipe.epochs) {}

  /// The rate of a step that takes training from `from` to `to`, both in epochs.
  [[nodiscard]] float rate(double from, double to) const;

  /// Whether the rate is the same at every step.
  [[nodiscard]] bool is_constant() const {
    return settings_.type == ScheduleType::constant && settings_.warmup == 0;
  }
  [[nodiscard]] float base_rate() const { return static_cast<float>(rate_); }

 private:
  ScheduleSettings settings_;
  double rate_;
  double epochs_;
};

}  // namespace netling
