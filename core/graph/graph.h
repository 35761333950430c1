#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/tensor.h"
#include "graph/layer_plan.h"
#include "graph/loss.h"
#include "graph/operation.h"
#include "graph/parameter.h"

namespace netling {

/// One use of an operation. A node without one is an input of the graph or, if it has an input of
/// its own, a view: the same numbers in another shape, where they lie.
struct Node {
  Layout layout;
  Operation::Shared operation{};
  std::vector<Value> inputs{};  ///< All earlier nodes.
  std::vector<int> parameters{};
  bool is_kept = false;  ///< Whether its value is read from outside, so that nothing overwrites it.

  // What the passes decide.
  bool is_in_place = false;  ///< It overwrites its input.
  bool skips_forward = false;
  bool skips_backward = false;
  const Activation* input_activation = nullptr;  ///< As in Flow.
  const Activation* output_activation = nullptr;

  [[nodiscard]] bool is_view() const { return !operation && !inputs.empty(); }
};

/// A network without its numbers: its operations in the order that they run, its loss, and the
/// place of each parameter in a block. Weights, gradients and optimiser state are such blocks.
class Graph {
 public:
  Value add_input(Layout layout);
  /// A parameter that several nodes name is shared.
  Value add(Operation::Shared operation, std::vector<Value> from,
            std::vector<int> using_parameters);
  Value add_view(Value from, Layout layout);
  int add_parameter(Parameter parameter);
  /// Gives each parameter its offset. It comes after the last change to any of them.
  void place_parameters();

  /// The last node gives the answer.
  [[nodiscard]] Value last() const { return static_cast<Value>(nodes.size()) - 1; }
  [[nodiscard]] const Layout& output() const { return nodes.back().layout; }
  /// The value that the loss starts from: the answer, or the sums before its activation.
  [[nodiscard]] Value loss_input() const {
    return loss.takes_sums() ? nodes.back().inputs.front() : last();
  }

  [[nodiscard]] bool learns(const Node& node) const;
  /// For each value, 1 if it depends on a parameter that learns, and so has a gradient.
  [[nodiscard]] std::vector<int> find_gradients() const;
  /// How many times each value, and each parameter, enters a node.
  [[nodiscard]] static std::vector<int> count_uses(std::span<const Node> nodes,
                                                   std::vector<int> Node::* of, std::size_t count);

  /// The size of a block of parameters, and of one that has only those that learn.
  [[nodiscard]] int block_size() const { return block_size_; }
  [[nodiscard]] int learned_size() const { return groups.back().end; }
  /// The parameters with their gradients and two blocks of optimiser state.
  [[nodiscard]] std::int64_t training_floats() const { return std::int64_t{4} * block_size(); }

  /// Draws the parameters of each node that has any from a stream of its own.
  void initialise(std::span<float> block, std::uint64_t seed) const;
  /// Appends the parameters that `block` has room for, each with `prefix` before its name.
  void read(std::span<const float> block, std::string_view prefix, std::vector<Tensor>& to) const;
  /// The reverse. It refuses a tensor that is missing, misshapen or not finite, before it writes.
  void write(std::span<const Tensor> tensors, std::string_view prefix,
             std::span<float> block) const;

  std::vector<Node> nodes;
  std::vector<Parameter> parameters;
  std::vector<ParameterGroup> groups{ParameterGroup{}};
  Loss loss;
  std::vector<LayerPlan> plan;  ///< Of the recipe that it was made from.
  /// Of the learned inputs that follow the encoder's, in what the first layer reads.
  std::vector<std::string> embedding_names;

 private:
  void constrain(std::span<float> block) const;

  int block_size_ = 0;
};

/// The tensor that has `prefix` and a parameter's name. Refuses as Graph::write() does.
const Tensor& tensor_for(const Parameter& parameter, std::span<const Tensor> tensors,
                         std::string_view prefix = "");

}  // namespace netling
