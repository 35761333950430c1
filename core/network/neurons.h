#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/json.h"
#include "network/network.h"

namespace netling {

namespace ops {
class Linear;
}

/// A dense network seen as neurons and connections: a view over its matrices, which must outlive
/// it. Layer 0 is the first layer's inputs, the last is the outputs, and those between are hidden.
///
/// Where two paths join, as at the end of a residual layer, there is a layer of neurons that only
/// add: each has no bias, and one connection of weight 1 from each path. Normalisation and dropout
/// have no neurons, and connections pass through them.
class Neurons {
 public:
  struct Place {
    int layer = 0;
    int unit = 0;
  };

  struct Connection {
    Place from;
    Place to;
    float weight = 0;
  };

  /// Refuses a network that has image layers.
  explicit Neurons(Network& network);

  [[nodiscard]] int layer_count() const { return static_cast<int>(layers_.size()) + 1; }
  [[nodiscard]] int layer_size(int layer) const;
  [[nodiscard]] std::int64_t connection_count() const;

  /// `x1` is an input, `h2.3` the third neuron of the second hidden layer and `y1` an output.
  [[nodiscard]] std::string id(Place neuron) const;
  /// Refuses an id that the network does not have.
  [[nodiscard]] Place find(std::string_view id) const;

  [[nodiscard]] std::vector<Connection> incoming(Place neuron) const;
  [[nodiscard]] std::vector<Connection> outgoing(Place neuron) const;

  /// These four refuse a weight or bias that the network does not have, and a value that is not
  /// finite.
  [[nodiscard]] float weight(std::string_view from, std::string_view to) const;
  [[nodiscard]] float bias(std::string_view id) const;
  void set_weight(std::string_view from, std::string_view to, float weight);
  void set_bias(std::string_view id, float bias);

  /// What a recipe calls a neuron's activation and input function. One that only adds has `sum`.
  [[nodiscard]] std::string_view activation(Place neuron) const;
  [[nodiscard]] std::string_view combine(Place neuron) const;

  /// Every layer of neurons, as `NeuronLayer[]` in bindings/types.
  [[nodiscard]] Json to_json() const;

  // Of a layer after the inputs.
  [[nodiscard]] bool only_adds(int layer) const { return node(layer).parameters.empty(); }
  /// The values that are its sums and its outputs, which without an activation are one.
  [[nodiscard]] Value sums(int layer) const { return layers_[layer - 1].sums; }
  [[nodiscard]] Value outputs(int layer) const;
  /// What works its sums out, unless it only adds.
  [[nodiscard]] const ops::Linear& linear(int layer) const;
  /// Its place in the recipe, as in LayerPlan.
  [[nodiscard]] const std::vector<int>& path(int layer) const;

  /// Where a neuron's weight from `source`, and its bias, are in a block.
  [[nodiscard]] int weight_at(Place neuron, int source) const;
  [[nodiscard]] int bias_at(Place neuron) const;

 private:
  struct Layer {
    Value sums = 0;
    std::vector<int> sources;  ///< The layer behind each input of that node.
  };

  [[nodiscard]] const Node& node(int layer) const { return network_.graph().nodes[sums(layer)]; }
  void require_parameters(Place neuron) const;
  [[nodiscard]] float& weight_of(std::string_view from, std::string_view to) const;
  [[nodiscard]] float& bias_of(Place neuron) const;

  Network& network_;
  std::vector<Layer> layers_;
};

}  // namespace netling
