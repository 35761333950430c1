#pragma once

#include "training/setup.h"

namespace netling {

/// Refuses data that holds no pictures for a base to read.
void require_pictures(const Dataset& data);

/// The encoder of a recipe with a base, given the one that the problem fitted on `train`.
Encoder fit_base(const Encoder& plain, const Dataset& data, std::span<const Row> train,
                 const Recipe& recipe, const RunOptions& options);

/// Says what the base is, for a plan and a report.
std::string base_note(const FittedBase& base);

}  // namespace netling
