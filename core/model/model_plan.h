#pragma once

#include <cstdint>
#include <vector>

#include "common/json.h"
#include "data/encoder.h"
#include "graph/graph.h"
#include "layers/registry.h"
#include "model/recipe.h"

namespace netling {

/// Checks that a resolved recipe's layers take what `encoder` gives and answer what it asks, and
/// that all its members together are within the limits. The plan is the first member's.
std::vector<LayerPlan> plan_layers(const Recipe& recipe, const Encoder& encoder,
                                   const Registry& registry);

std::int64_t count_parameters(const std::vector<LayerPlan>& layers);

/// `[{shape, parameters}]`, as in `Plan` and `Signature`.
Json describe_layers(const std::vector<LayerPlan>& layers);

}  // namespace netling
