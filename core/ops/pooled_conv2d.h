#pragma once

#include "ops/conv2d.h"

namespace netling::ops {

/// A convolution and the max pooling that follows it, in windows that do not overlap.
///
/// The sums are pooled while they are in the cache, and never stored. Only each window's largest
/// sum has a gradient, so the backward pass works from lists of those.
Operation::Shared pooled_conv2d(const Conv2d& plain, Window window, Layout pooled);

}  // namespace netling::ops
