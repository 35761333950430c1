#pragma once

#include "ops/convolution.h"

namespace netling::ops {

/// The same convolution by Winograd's method, or null where that is not faster. Its numbers differ
/// from the plain ones by rounding.
Operation::Shared winograd_conv2d(const Convolution& plain);

}  // namespace netling::ops
