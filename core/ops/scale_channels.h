#pragma once

#include "graph/operation.h"

namespace netling::ops {

/// Multiplies each channel of an aligned image by its number in the second input, a list.
Operation::Shared scale_channels(Layout image);

}  // namespace netling::ops
