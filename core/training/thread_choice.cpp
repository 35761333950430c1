#include "training/thread_choice.h"

#include <algorithm>
#include <utility>

namespace netling {

void ThreadChoice::record(std::int64_t examples, double seconds) {
  // Long beside waking a thread and moving the weights to its cache.
  constexpr double window_seconds = 0.0015;
  // Windows between trials. One thread cannot get faster, but all of them can when a core comes
  // free.
  constexpr int longest_when_shared = 1024;
  constexpr int longest_when_alone = 128;
  constexpr int most_extra_windows = 2;  // in one trial

  examples_ += examples;
  seconds_ += seconds;
  if (seconds_ < window_seconds) return;
  const double window_examples = static_cast<double>(std::exchange(examples_, 0));
  const double window = std::exchange(seconds_, 0);

  if (!trying_other_) {
    // A fading mean over the last windows, in which a stalled one counts for all of its time.
    best_examples_ = 0.9 * best_examples_ + window_examples;
    best_seconds_ = 0.9 * best_seconds_ + window;
    const bool overtaken = windows_ >= 8 && best_examples_ / best_seconds_ < other_speed_;
    trying_other_ = ++windows_ >= interval_ || overtaken;
    return;
  }
  const double best_speed = best_examples_ / best_seconds_;
  const double speed = window_examples / window;
  // A thread that has slept may wake on the caller's core, and take some milliseconds to move.
  const bool is_close = speed <= best_speed && speed >= 0.75 * best_speed;
  if (is_close && shares() && ++extra_windows_ <= most_extra_windows) return;
  extra_windows_ = 0;
  other_speed_ = std::min(speed, best_speed);
  if (speed > best_speed) {
    best_shares_ = !best_shares_;
    best_examples_ = best_seconds_ = 0;
    interval_ = 2;
  } else if (!is_close) {
    interval_ = std::min(8 * interval_, best_shares_ ? longest_when_shared : longest_when_alone);
  } else {
    // A close result, such as while threads are starting, is checked again sooner.
    interval_ = std::min(2 * interval_, longest_when_alone / (best_shares_ ? 1 : 4));
  }
  trying_other_ = false;
  windows_ = 0;
}

}  // namespace netling
