#pragma once

#include "data/problem/state.h"

namespace netling {

/// Every row is its own answer. The recipe's `target`, or the labels that came with pictures, are
/// kept from the network. Where they are classes, each part of the split gets its share of them.
Target reconstruction_target(const Table& table, const Json& recipe, Json& settings);

/// Refuses what a network could read, but not give back.
void check_rebuilt_inputs(const Problem::State& state);

}  // namespace netling
