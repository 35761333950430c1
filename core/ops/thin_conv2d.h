#pragma once

#include "ops/conv2d.h"

namespace netling::ops {

/// The same convolution with its lanes along each patch (compute/thin.h), or null unless it has so
/// few filters that this is faster.
Operation::Shared thin_conv2d(const Conv2d& plain);

}  // namespace netling::ops
