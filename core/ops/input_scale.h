#pragma once

#include <span>

#include "data/inputs.h"
#include "graph/operation.h"

namespace netling::ops {

/// Multiplies each of a list by a weight of its own, which is its parameter. First it replaces each
/// of `numbers` by z / √(1 + (z / 3)²), where z = (x − median) / spread: the middle half of the
/// rows then spans about 1 whatever the tails are, and no outlier passes ±3.
Operation::Shared input_scale(Layout list, std::span<const NumberInput> numbers);

}  // namespace netling::ops
