#pragma once

#include <vector>

#include "common/json.h"
#include "training/training.h"

namespace netling {

/// The loss of a sample of the training rows over a grid of two weights, `[y][x]`, with the others
/// as they are. `request` is `LandscapeRequest` of bindings/types. Nothing changes.
std::vector<float> loss_landscape(Training& training, const Json& request);

}  // namespace netling
