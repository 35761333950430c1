#pragma once

#include "training/defaults.h"

namespace netling {

/// The recipe of a network that answers a class or a number for each sequence.
Recipe sequence_recipe(const StatedRecipe& given, const Workload& workload,
                       const Registry& registry);

}  // namespace netling
