#include "training/schedule.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace netling {

float Schedule::rate(double from, double to) const {
  const double warmup = settings_.warmup;
  double share = 1;
  if (from < warmup) {
    share = std::min(to / warmup, 1.0);
  } else if (settings_.type == ScheduleType::step) {
    // Without the nudge, 0.6 / 0.2 is just under 3.
    const double drops = std::floor((from - warmup) / settings_.every.value_or(1) + 1e-9);
    share = std::pow(settings_.factor.value_or(1), drops);
  } else if (settings_.type == ScheduleType::cosine) {
    const double floor = settings_.floor.value_or(0);
    const double done = from < epochs_ ? (from - warmup) / (epochs_ - warmup) : 1;
    share = floor + (1 - floor) * (1 + std::cos(std::numbers::pi * done)) / 2;
  } else if (settings_.type == ScheduleType::linear) {
    const double start = std::max(warmup, settings_.hold.value_or(0) * epochs_);
    const double done = from < epochs_ ? std::max(from - start, 0.0) / (epochs_ - start) : 1;
    share = 1 - (1 - settings_.floor.value_or(0)) * done;
  }
  return static_cast<float>(rate_ * share);
}

}  // namespace netling
