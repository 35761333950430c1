#pragma once

#include "graph/operation.h"

namespace netling::ops {

/// A list of each channel's mean over an aligned image.
Operation::Shared global_average_pool2d(Layout input);

}  // namespace netling::ops
