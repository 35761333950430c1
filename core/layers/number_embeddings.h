#pragma once

#include <span>

#include "common/settings.h"
#include "data/inputs.h"
#include "graph/graph.h"

namespace netling {

/// Appends to `graph` what the recipe's `embeddings.numbers` asks for, and gives the list that the
/// first layer then reads: the scaled inputs of `list`, and after them the learned ones.
Value embed_numbers(Graph& graph, Value list, std::span<const NumberInput> numbers,
                    const Settings& type, int member);

}  // namespace netling
