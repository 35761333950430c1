#pragma once

#include "graph/operation.h"

namespace netling::ops {

// Operations that only move numbers.

/// Makes an image a list in PyTorch's order: by channel, then row, then column.
Operation::Shared flatten(Layout input);

/// Gives each pixel of an image whole vectors.
Operation::Shared align(Layout input);

}  // namespace netling::ops
