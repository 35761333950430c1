#pragma once

#include "data/problem/target.h"

namespace netling {

/// multiLabel where each target is a yes or a no, and otherwise regression. Targets of 0 and 1 are
/// numbers too, and stay so for a `recipe` whose network, loss or scaling is that of a regression.
Task infer_several(const Table& table, const Target& target, const Json& recipe);

/// For each row its rarest label, so that a split gives each part its share of those. Rows without
/// any, and those that too few are like, are one class together.
std::vector<std::int32_t> rarest_labels(const Target& target);

/// Fills in the `flags`, `rows` and `classes` of a multiLabel target.
void find_labels(Target& target, const Table& table, Notes& notes);

}  // namespace netling
