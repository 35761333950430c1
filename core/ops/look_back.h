#pragma once

#include "graph/operation.h"

namespace netling::ops {

/// Gives at each step of a sequence the last `steps` steps side by side, its own last. Those before
/// the sequence's start are zeros.
Operation::Shared look_back(Layout sequence, int steps);

}  // namespace netling::ops
