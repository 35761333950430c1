#pragma once

#include <span>

#include "network/network.h"

namespace netling {

/// Runs a network that answers at each step, and never looks ahead, along one sequence that is
/// given a part at a time. It keeps keys, values and recurrent states, so a step costs only itself.
/// The outputs are those of a pass over the whole sequence, to the bit.
class Stepper {
 public:
  /// `network` must outlive it, and keep its weights from one reset() to the next.
  explicit Stepper(Network& network);

  /// Takes one or more steps, [steps][features], and gives the outputs for the last of them. They
  /// hold until the next call. It must have room for them.
  std::span<const float> feed(std::span<const float> steps);

  /// How many more steps it can take. That is limited only with attention or learned positions.
  [[nodiscard]] int room() const;
  /// Begins a new sequence.
  void reset() { taken_ = 0; }

 private:
  Network& network_;
  Executor executor_;
  bool is_limited_ = false;
  int taken_ = 0;  // steps, though without a limit it counts no further than one pass can hold
};

}  // namespace netling
