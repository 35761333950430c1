#pragma once

#include <vector>

#include "training/defaults.h"

namespace netling {

/// default_recipes() for a table or encoded rows, where the layers are left to Netling and a
/// gradient trains them.
std::vector<Candidate> table_recipes(const StatedRecipe& given, const Workload& workload,
                                     const Registry& registry);

}  // namespace netling
