#pragma once

#include "graph/operation.h"

namespace netling::ops {

// Their input is aligned. Windows that do not fit at the right and bottom are left out.

/// The largest number in each window. Its gradient goes to the first of equals.
Operation::Shared max_pool2d(Layout input, Window window);
/// The mean of each window.
Operation::Shared average_pool2d(Layout input, Window window);

}  // namespace netling::ops
