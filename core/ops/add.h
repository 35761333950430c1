#pragma once

#include "graph/operation.h"

namespace netling::ops {

/// The sum of two values.
Operation::Shared add(Layout layout);

}  // namespace netling::ops
