#pragma once

#include <span>

#include "common/random.h"
#include "graph/operation.h"

namespace netling::ops {

/// Adds noise with this standard deviation. Each draw is the sum of four uniform numbers, which is
/// nearly normal at a tenth of the cost.
void add_noise(std::span<float> numbers, double deviation, Random random);

/// Adds it to a network's inputs, in training only.
Operation::Shared noise(Layout inputs, double deviation);

}  // namespace netling::ops
