#pragma once

#include "training/defaults.h"

namespace netling {

/// The recipe for a network that learns pictures from scratch, around what is stated. Its layers
/// are not stated.
Recipe picture_recipe(const StatedRecipe& given, const Workload& workload,
                      const Registry& registry);

/// Sets the `augmentation` that suits these pictures and the recipe's epochs, which may be none.
void choose_augmentation(Recipe& recipe, const Workload& workload);

}  // namespace netling
