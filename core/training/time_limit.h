#pragma once

#include <chrono>
#include <cmath>

namespace netling {

/// The time that a slice of work may take. One without a limit never reads the clock.
class TimeLimit {
 public:
  explicit TimeLimit(double seconds) : seconds_(seconds), start_(is_set() ? now() : 0) {}

  [[nodiscard]] bool is_set() const { return std::isfinite(seconds_); }
  /// From 0 at the start to 1 at the limit.
  [[nodiscard]] double share_used() const {
    if (!is_set()) return 0;
    return seconds_ > 0 ? (now() - start_) / seconds_ : 1;
  }

 private:
  static double now() {
    using Seconds = std::chrono::duration<double>;
    return Seconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  }

  double seconds_;
  double start_;
};

}  // namespace netling
