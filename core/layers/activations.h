#pragma once

#include "layers/builder.h"

namespace netling {

/// Applies a layer's `activation`: one name, or one for each neuron or channel.
void activate(Builder& builder, const Settings& activation);

/// One neuron's part of a setting that is either one value for all, or a list with one for each.
Settings for_neuron(const Settings& setting, int unit, int units);

}  // namespace netling
