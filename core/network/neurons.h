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
/// it. Layer 0 is the inputs, the last is the outputs, and those between are hidden.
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

  /// Refuses a network that has image layers, or is not a chain.
  explicit Neurons(Network& network);

  [[nodiscard]] int layer_count() const { return static_cast<int>(sums_.size()) + 1; }
  [[nodiscard]] int layer_size(int layer) const;
  [[nodiscard]] std::int64_t connection_count() const;

  /// `x1` is an input, `h2.3` the third neuron of the second hidden layer and `y1` an output.
  [[nodiscard]] std::string id(Place neuron) const;
  /// Refuses an id that the network does not have.
  [[nodiscard]] Place find(std::string_view id) const;

  [[nodiscard]] std::vector<Connection> incoming(Place neuron) const;
  [[nodiscard]] std::vector<Connection> outgoing(Place neuron) const;

  /// These four refuse an absent connection, an input's bias, and a value that is not finite.
  [[nodiscard]] float weight(std::string_view from, std::string_view to) const;
  [[nodiscard]] float bias(std::string_view id) const;
  void set_weight(std::string_view from, std::string_view to, float weight);
  void set_bias(std::string_view id, float bias);

  /// A neuron's `activation` or `combine` in the recipe.
  [[nodiscard]] std::string_view setting(Place neuron, std::string_view key) const;

  /// Every layer of neurons, as `NeuronLayer[]` in bindings/types.
  [[nodiscard]] Json to_json() const;

  // Of a layer after the inputs: the value that is its sums, and what works them out.
  [[nodiscard]] Value sums(int layer) const { return sums_[layer - 1]; }
  [[nodiscard]] const ops::Linear& linear(int layer) const;
  /// Its place among the recipe's layers.
  [[nodiscard]] int index(int layer) const { return node(layer).layer; }

  /// Where a neuron's weight from `source`, and its bias, are in a block.
  [[nodiscard]] int weight_at(Place neuron, int source) const;
  [[nodiscard]] int bias_at(Place neuron) const;

 private:
  [[nodiscard]] const Node& node(int layer) const { return network_.graph().nodes[sums(layer)]; }
  [[nodiscard]] float& weight_of(std::string_view from, std::string_view to) const;
  [[nodiscard]] float& bias_of(Place neuron) const;

  Network& network_;
  std::vector<Value> sums_;
};

}  // namespace netling
