#pragma once

#include "graph/operation.h"

namespace netling::ops {

/// Makes an image `extra` pixels higher and wider, with zeros around it. If that is odd, the bottom
/// and the right get the one more.
Operation::Shared pad(Layout input, int extra);

}  // namespace netling::ops
