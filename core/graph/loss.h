#pragma once

#include "compute/losses.h"

namespace netling {

/// One row of the table of losses.
struct LossType {
  const char* name;
  float (*sum)(const LossInput& input);
  /// If set, the graph must end in this activation. The loss then starts from the sums, where it is
  /// stable, and its gradient passes the activation by.
  const char* activation = nullptr;
  /// Whether a row's outputs make one answer. The mean is then over the rows' weights, and
  /// otherwise over all outputs, as in PyTorch.
  bool per_row = false;
};

/// What training makes smaller.
struct Loss {
  const LossType* type = nullptr;
  float delta = 1;

  [[nodiscard]] bool takes_sums() const { return type->activation != nullptr; }
};

}  // namespace netling
