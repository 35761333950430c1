#pragma once

#include "graph/operation.h"

namespace netling::ops {

/// In training, sets each number to 0 with probability `rate` and divides the rest by 1 − rate.
/// Those with the same `stream`, from 0 to 65535, would drop the same numbers.
Operation::Shared dropout(Layout layout, double rate, int stream);

}  // namespace netling::ops
