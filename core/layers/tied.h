#pragma once

#include <vector>

#include "layers/builder.h"

namespace netling {

/// The embedding's table, for a layer that takes it as its own weights of `shape`. Refuses if there
/// is none of that shape.
int embedding_table(const Builder& builder, const Settings& settings,
                    const std::vector<int>& shape);

}  // namespace netling
