#pragma once

#include <span>

#include "data/inputs.h"
#include "graph/graph.h"

namespace netling {

/// Adds an input for each bag, and gives `list` with each one's embedding after it.
Value embed_bags(Graph& graph, Value list, std::span<const BagInput> bags);

}  // namespace netling
