#pragma once

#include "training/setup.h"

namespace netling {

/// Refuses data or settings that the recipe's base cannot serve. It needs no weights.
void check_base_use(const Dataset& data, const StatedRecipe& given);

/// Whether the pictures are so few that all should be learned from, and nothing in the recipe is
/// decided on validation rows.
bool spares_validation_rows(const Dataset& data, const StatedRecipe& given);

/// The encoder of a recipe with a base, given the one that the problem fitted on `train`.
Encoder fit_base(const Encoder& plain, const Dataset& data, std::span<const Row> train,
                 const Recipe& recipe, const RunOptions& options);

/// Says what the base is, for a plan and a report.
std::string base_note(const FittedBase& base);

}  // namespace netling
