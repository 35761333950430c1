#pragma once

#include "training/defaults.h"

namespace netling {

/// Refuses the settings that an autoencoder cannot have.
void check_autoencoder_settings(const Recipe& recipe);

/// For the reconstruction task, with stated layers or without.
Recipe reconstruction_recipe(const StatedRecipe& given, const Workload& workload,
                             const Registry& registry);

}  // namespace netling
