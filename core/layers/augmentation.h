#pragma once

#include <cstdint>
#include <vector>

#include "common/settings.h"
#include "graph/graph.h"

// A recipe's `augmentation`. Only an object changes anything, and the defaults turn true into one.
namespace netling {

/// Has training change the graph's input, and gives the changed pictures.
Value augment_input(Graph& graph, Value pictures, const Settings& augmentation);

/// Appends the noise of a recipe's `inputNoise`, if that is above 0.
Value add_input_noise(Graph& graph, Value inputs, const Settings& deviation);

/// Changes each of `pictures`, [picture][height][width][channels], as a training step would.
std::vector<std::uint8_t> augmented_bytes(std::vector<std::uint8_t> pictures, Shape shape,
                                          const Settings& augmentation, std::uint64_t seed);

}  // namespace netling
