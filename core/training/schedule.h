#pragma once

#include <cstdint>

#include "common/settings.h"

namespace netling {

/// The learning rate over time.
class Schedule {
 public:
  /// Reads `optimizer.learningRate`, `schedule` and `epochs`.
  explicit Schedule(const Settings& recipe);

  /// The rate of a step that takes training from `from` to `to`, both in epochs.
  [[nodiscard]] float rate(double from, double to) const;

  /// Whether the rate is the same at every step.
  [[nodiscard]] bool is_constant() const { return shape_ == Shape::constant && warmup_ == 0; }
  [[nodiscard]] float base_rate() const { return static_cast<float>(rate_); }

 private:
  enum class Shape : std::uint8_t { constant, step, cosine };

  Shape shape_ = Shape::constant;
  double rate_;
  double epochs_;
  double warmup_;
  double every_ = 1;
  double factor_ = 1;
};

}  // namespace netling
