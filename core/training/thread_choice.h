#pragma once

#include <cstdint>

namespace netling {

/// Chooses between all threads and one, by timing both. Whether threads pay on a network of middle
/// size depends on the processor and on what else it is doing. Results are the same either way.
class ThreadChoice {
 public:
  [[nodiscard]] bool shares() const { return best_shares_ != trying_other_; }

  /// Takes the time of some steps that followed shares().
  void record(std::int64_t examples, double seconds);

 private:
  bool best_shares_ = true;
  bool trying_other_ = false;
  double best_examples_ = 0;  // of the last windows on the better way
  double best_seconds_ = 0;
  double other_speed_ = 0;  // when it was last measured
  int windows_ = 0;         // since the last trial
  int interval_ = 16;       // between trials; the first waits for the threads to start
  int extra_windows_ = 0;   // in this trial
  std::int64_t examples_ = 0;
  double seconds_ = 0;
};

}  // namespace netling
