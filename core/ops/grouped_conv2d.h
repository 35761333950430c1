#pragma once

#include "graph/operation.h"

namespace netling::ops {

/// A convolution of any number of groups.
Operation::Shared grouped_conv2d(Layout input, int filters, Window kernel, int groups);

}  // namespace netling::ops
