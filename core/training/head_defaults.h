#pragma once

#include <vector>

#include "training/defaults.h"

namespace netling {

/// default_recipes() for the layers on top of a pretrained base.
std::vector<Candidate> head_recipes(const StatedRecipe& given, const Workload& workload,
                                    const Registry& registry);

}  // namespace netling
