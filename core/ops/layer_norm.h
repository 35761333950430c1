#pragma once

#include "graph/operation.h"

namespace netling::ops {

/// weight × (input − mean) / √(variance + epsilon) + bias. The mean and the variance are over the
/// units of one example, or in an image over the channels of one pixel.
///
/// Its layout is aligned, and its parameters are weight and bias, only the weight, or none.
Operation::Shared layer_norm(Layout layout, double epsilon);

/// weight × input / √(mean(input²) + epsilon), likewise. Its parameter is the weight, or none.
Operation::Shared rms_norm(Layout layout, double epsilon);

}  // namespace netling::ops
