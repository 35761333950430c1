#pragma once

#include <vector>

namespace netling {

/// Where the sequences of a batch lie. A matrix has a row for each step, and one sequence follows
/// another without padding. So an operation that takes each step by itself needs no mask, and a
/// short sequence costs only its own steps.
struct Sequences {
  int count = 0;
  std::vector<int> starts;  ///< The first row of each, and then the end of the last.

  /// Whether there is one sequence, which is given a part at a time. Operations then keep what they
  /// need of the earlier parts.
  bool is_continued = false;
  int earlier_steps = 0;  ///< In those parts.

  [[nodiscard]] int capacity() const { return static_cast<int>(starts.size()) - 1; }
  [[nodiscard]] int start(int sequence) const { return starts[sequence]; }
  [[nodiscard]] int length(int sequence) const { return starts[sequence + 1] - starts[sequence]; }
  /// Of all of them.
  [[nodiscard]] int steps() const { return starts[count]; }
};

}  // namespace netling
