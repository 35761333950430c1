#pragma once

#include <span>

#include "data/examples.h"
#include "graph/loss.h"

namespace netling {

/// The mean loss of [row][output] `outputs` that no one network gave, such as the mean of an
/// ensemble's. A cross-entropy is taken of the probabilities at `temperature`.
double joint_loss(const Loss& loss, std::span<const float> outputs, float temperature,
                  const Examples& examples, std::span<const Row> rows);

}  // namespace netling
