#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/examples.h"

namespace netling {

/// A value is known by the number of the node that gives it.
using Value = int;

/// What one of a recipe's layers gives and holds.
struct LayerPlan {
  Shape output;
  std::int64_t parameters = 0;  ///< With those of the layers within it.
  Value first = 0;              ///< Its nodes run from this one, and it may have none,
  Value value = 0;              ///< to this one, which is its output.
  const char* type = "";
  std::vector<int> path{};  ///< Its index in the recipe's list, and then in each list further in.
  std::vector<LayerPlan> layers{};
  /// Of the first layer: the multiply-adds before it, which embed bags or finish a base.
  double bag_cost = 0;

  /// Which starts its parameters' names: `layers.2.layers.0`.
  [[nodiscard]] std::string name() const;
  /// As messages have it: `layers[2].layers[0]`.
  [[nodiscard]] std::string place() const;
};

/// These layers and all within them, each one before its own.
std::vector<const LayerPlan*> all_layers(std::span<const LayerPlan> layers);

/// The innermost of these layers that a node belongs to, or null.
const LayerPlan* layer_of(std::span<const LayerPlan> layers, Value value);

}  // namespace netling
