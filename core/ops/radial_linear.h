#pragma once

#include "graph/operation.h"

namespace netling::ops {

/// sums = Σ (inputs − weights)² + biases, for every unit and input: the fast form of a wired linear
/// operation whose neurons all take the squared distance.
Operation::Shared radial_linear(Layout input, int units);

}  // namespace netling::ops
