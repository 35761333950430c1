#pragma once

#include "graph/operation.h"

namespace netling::ops {

/// A linear operation on sequences, which has many rows for its weights. It takes them in blocks,
/// and threads keep to their rows. Its numbers are the same as Linear's, to the bit.
Operation::Shared step_linear(Layout input, int units, bool has_biases);

}  // namespace netling::ops
