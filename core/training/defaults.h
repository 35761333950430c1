#pragma once

#include <vector>

#include "common/json.h"
#include "data/examples.h"
#include "layers/registry.h"

namespace netling {

/// The sizes that the defaults follow from.
struct Workload {
  Shape input;
  int classes = 0;  ///< 0 for regression.
  int targets = 1;
  double train_rows = 0;
  bool has_validation = false;
  bool is_forecast = false;
};

struct Candidate {
  Json recipe;      ///< Resolved, but for its data settings.
  double handicap;  ///< Its error is multiplied by this: an extreme choice must win clearly.
};

/// Recipes that add a network, an optimiser and a stopping rule to a checked recipe, and
/// keep what it states. There are several when sizes alone cannot tell which network suits a
/// table; audition() then decides, and the first is the safest without it.
std::vector<Candidate> default_recipes(const Json& stated, const Workload& workload,
                                       const Registry& registry);

}  // namespace netling
