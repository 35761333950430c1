#pragma once

#include <span>

#include "common/settings.h"
#include "graph/loss.h"

namespace netling {

std::span<const LossType> loss_types();

/// A recipe's `loss`. Refuses one that does not suit the output layer.
Loss read_loss(const Settings& loss, const Settings& output_layer);

/// The loss whose activation the output layer has, and otherwise squared error.
const LossType& loss_for(const Settings& output_layer);

}  // namespace netling
