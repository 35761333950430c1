#pragma once

#include "ops/linear.h"

namespace netling::ops {

/// A linear operation with many inputs and one or two units (compute/thin.h).
Operation::Shared thin_linear(const Linear& plain);

}  // namespace netling::ops
