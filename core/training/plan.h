#pragma once

#include "common/json.h"
#include "data/dataset.h"
#include "training/setup.h"

namespace netling {

/// What a recipe would do, without training: `Plan` in bindings/types.
Json plan(const Dataset& data, const Json& recipe, const RunOptions& options = {});

}  // namespace netling
