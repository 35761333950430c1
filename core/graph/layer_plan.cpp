#include "graph/layer_plan.h"

#include "common/text.h"

namespace netling {

std::string LayerPlan::name() const {
  std::string name;
  for (const int index : path) name += join({name.empty() ? "" : ".", "layers.", index});
  return name;
}

std::string LayerPlan::place() const {
  std::string place;
  for (const int index : path) place += join({place.empty() ? "" : ".", "layers[", index, "]"});
  return place;
}

std::vector<const LayerPlan*> all_layers(std::span<const LayerPlan> layers) {
  std::vector<const LayerPlan*> all;
  for (const LayerPlan& layer : layers) {
    all.push_back(&layer);
    for (const LayerPlan* inner : all_layers(layer.layers)) all.push_back(inner);
  }
  return all;
}

const LayerPlan* layer_of(std::span<const LayerPlan> layers, Value value) {
  for (const LayerPlan& layer : layers) {
    if (value < layer.first || value > layer.value) continue;
    const LayerPlan* const inner = layer_of(layer.layers, value);
    return inner != nullptr ? inner : &layer;
  }
  return nullptr;
}

}  // namespace netling
