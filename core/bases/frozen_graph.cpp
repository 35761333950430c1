#include "bases/frozen_graph.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "ops/convolution.h"

namespace netling {
namespace {

/// Whether it multiplies each row or pixel by one matrix, in sizes that can be rounded.
bool can_be_rounded(const Operation& operation) {
  if (operation.kind() == "conv2d") {
    const auto& convolution = static_cast<const ops::Convolution&>(operation);
    const auto [size, stride] = convolution.kernel();
    if (size > 1 || stride > 1 || convolution.groups() > 1) return false;
  } else if (operation.kind() != "linear") {
    return false;
  }
  return RoundedLinear::takes(operation.input.shape.channels, operation.output.shape.channels);
}

/// The sizes of a depthwise convolution that can do the padding before it, if it is one.
std::optional<PaddedDepthwise::Sizes> padded_depthwise_sizes(const Graph& graph, const Node& node) {
  const Operation::Shared& before = graph.nodes[node.inputs.front()].operation;
  if (node.operation->kind() != "conv2d" || !before || before->kind() != "pad") return {};
  const auto& convolution = static_cast<const ops::Convolution&>(*node.operation);
  const Shape image = before->input.shape;
  const auto [size, stride] = convolution.kernel();
  const PaddedDepthwise::Sizes sizes{image.height, image.width, image.channels, size, stride};
  const bool fits = convolution.groups() == image.channels &&
                    convolution.output.shape.channels == image.channels &&
                    before->output.shape.width == image.width + size - 1;
  return fits && PaddedDepthwise::takes(sizes) ? std::optional(sizes) : std::nullopt;
}

FrozenGraph::Step with_weights(const Graph& graph, const Node& node,
                               std::span<const Tensor> tensors, bool rounds) {
  FrozenGraph::Step step{node.operation};
  const auto values = [&](int parameter) -> const std::vector<float>& {
    return tensor_for(graph.parameters[parameter], tensors).values;
  };
  if (rounds && can_be_rounded(*node.operation)) {
    step.rounded.emplace(values(node.parameters[0]), values(node.parameters[1]));
    return step;
  }
  if (const auto sizes = padded_depthwise_sizes(graph, node)) {
    step.depthwise.emplace(*sizes, values(node.parameters[0]), values(node.parameters[1]));
    return step;
  }
  for (const int index : node.parameters) {
    const Parameter& parameter = graph.parameters[index];
    assert(parameter.offset == 0);
    parameter.write(values(index).data(),
                    step.parameters.emplace_back(parameter.panels.size()).data());
  }
  return step;
}

}  // namespace

FrozenGraph::FrozenGraph(const Graph& graph, std::span<const Tensor> tensors, bool rounds) {
  std::vector<int> unused;  // buffers; the last is the likeliest to be in the cache
  const auto slot_for = [&](const Layout& layout) {
    if (unused.empty()) {
      unused.push_back(static_cast<int>(buffer_sizes.size()));
      buffer_sizes.push_back(0);
    }
    const Slot slot{layout, unused.back()};
    unused.pop_back();
    const std::size_t size = static_cast<std::size_t>(layout.stride()) * layout.shape.rows();
    buffer_sizes[slot.buffer] = std::max(buffer_sizes[slot.buffer], size);
    return slot;
  };

  std::vector<int> uses_left = Graph::count_uses(graph.nodes, &Node::inputs, graph.nodes.size());
  std::vector slots{slot_for(graph.nodes.front().layout)};
  for (Value value = 1; value <= graph.last(); ++value) {
    const Node& node = graph.nodes[value];
    assert(node.operation);
    const bool joins_last = node.operation->activation() != nullptr && !steps.empty() &&
                            node.inputs.front() == value - 1 && uses_left[value - 1] == 1 &&
                            steps.back().operation->applies_activations() &&
                            steps.back().activation == nullptr;
    if (joins_last) {
      steps.back().activation = node.operation->activation();
      slots.push_back(steps.back().output);
      continue;
    }
    if (value < graph.last() && padded_depthwise_sizes(graph, graph.nodes[value + 1])) {
      assert(uses_left[value] == 1);  // a base pads for one convolution, just before it
      slots.emplace_back();
      continue;
    }
    Step& step = steps.emplace_back(with_weights(graph, node, tensors, rounds));
    step.output = slots.emplace_back(slot_for(node.layout));
    for (const Value source : (step.depthwise ? graph.nodes[value - 1] : node).inputs) {
      step.inputs.push_back(slots[source]);
      if (--uses_left[source] == 0) unused.push_back(slots[source].buffer);
    }
  }
  input = slots.front();
  output = slots.back();
}

}  // namespace netling
