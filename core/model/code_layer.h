#pragma once

#include <span>

#include "graph/layer_plan.h"

namespace netling {

/// The layer that gives an autoencoder's code: the first of the narrowest that give a list. That is
/// the output layer only if there is no other.
inline const LayerPlan& code_layer(std::span<const LayerPlan> layers) {
  const LayerPlan* code = nullptr;
  for (const LayerPlan& layer : layers.first(layers.size() - 1)) {
    if (layer.output.is_image) continue;
    if (code == nullptr || layer.output.size() < code->output.size()) code = &layer;
  }
  return code != nullptr ? *code : layers.back();
}

}  // namespace netling
