#pragma once

#include <vector>

#include "training/defaults.h"

namespace netling {

/// Networks of several kinds, each penalised so that it can train to the end of its schedule. They
/// are for a table with too few rows to stop on, and for a forecast.
std::vector<Candidate> small_networks(const StatedRecipe& given, const Workload& workload,
                                      const Registry& registry);

/// The one of those whose penalty silences useless inputs.
Recipe sparse_network(const StatedRecipe& given, const Workload& workload,
                      const Registry& registry);

}  // namespace netling
