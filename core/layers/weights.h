#pragma once

#include <string_view>
#include <vector>

#include "layers/builder.h"

namespace netling {

/// The schema's properties for the settings that weights_and_biases() reads.
const char* initial_weights_schema();

// A layer that has several such parts names them apart by a `prefix`, such as `inner.`.

/// Adds weights of `shape`. Refuses more than the limit.
int add_weights(Builder& builder, const Settings& settings, std::string_view name,
                const std::vector<int>& shape, Initial initial);

/// Whether a layer has biases, as it does unless its setting `bias` is false.
bool has_biases(const Settings& settings);

/// Adds weights of `shape` and any biases, which start as the layer's `init`, `weights` and
/// `biases` say, if it has those settings. With the setting `tied`, the weights are the
/// embedding's.
std::vector<int> weights_and_biases(Builder& builder, const Settings& settings,
                                    const std::vector<int>& shape, std::string_view prefix = "");

/// Adds a normalisation's weight of 1 and bias of 0, for each unit or channel of the current value.
std::vector<int> scales_and_shifts(Builder& builder, std::string_view prefix = "",
                                   bool has_shifts = true);

}  // namespace netling
