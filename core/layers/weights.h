#pragma once

#include <string_view>
#include <vector>

#include "layers/builder.h"

namespace netling {

/// The schema's properties for the settings that weights_and_biases() reads.
const char* initial_weights_schema();

// A layer that has several such parts names them apart by a `prefix`, such as `inner.`.

/// Adds weights of `shape` and their biases, which start as the layer's `init`, `weights` and
/// `biases` say, if it has those settings. Refuses more than the limit.
std::vector<int> weights_and_biases(Builder& builder, const Settings& settings,
                                    const std::vector<int>& shape, std::string_view prefix = "");

/// Adds a normalisation's weight of 1 and bias of 0, for each unit or channel of the current value.
std::vector<int> scales_and_shifts(Builder& builder, std::string_view prefix = "");

}  // namespace netling
