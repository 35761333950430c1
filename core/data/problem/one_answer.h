#pragma once

#include <string>
#include <vector>

#include "common/json.h"
#include "data/table.h"

// A target that is the same in every row is a mistake in real data, but a teacher may mean it: one
// neuron learns to answer 0.
namespace netling {

/// The classes that such a target is one of: those of the stated network's outputs for a class
/// number, and otherwise a yes with its no. Empty if nothing tells them.
std::vector<std::string> classes_beside(const std::string& answer, const Json& recipe);

/// Whether its answer is a number to reach, rather than a class.
bool is_value_to_reach(const Column& target, const Json& recipe);

}  // namespace netling
