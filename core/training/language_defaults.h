#pragma once

#include "training/defaults.h"

namespace netling {

/// The recipe for a language model: what is stated, and the rest from the effort, the length of the
/// text and the size of its alphabet. Refuses settings that the task has no use for.
Recipe language_recipe(const StatedRecipe& given, const Workload& workload,
                       const Registry& registry);

}  // namespace netling
