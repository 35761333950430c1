#pragma once

#include <span>

#include "common/json.h"
#include "graph/graph.h"
#include "metrics/outcomes.h"
#include "model/decoding.h"

namespace netling {

/// A whole model as one list of operations, from raw rows to its answer: `GraphNode[]` in
/// bindings/types, which the exports translate. `members` are those that `decoding` was made for.
/// `base` has the frozen blocks of the encoder's base, or no nodes.
Json describe_model(std::span<const Graph* const> members, const Decoding& decoding,
                    const Decision& decision, const Graph& base = {});

}  // namespace netling
