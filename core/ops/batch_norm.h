#pragma once

#include "graph/operation.h"

namespace netling::ops {

/// weight × (input − mean) / √(variance + epsilon) + bias, for each unit or channel. Training uses
/// the batch's mean and variance, and predicting their running averages. So do frozen parameters,
/// and a last training batch with a single value, which has no variance.
///
/// Its layout is aligned, and its parameters are weight, bias, running mean and running variance.
Operation::Shared batch_norm(Layout layout, double momentum, double epsilon);

}  // namespace netling::ops
