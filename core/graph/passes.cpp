#include "graph/passes.h"

#include <algorithm>
#include <utility>

namespace netling {
namespace {

using Nodes = std::vector<Node>;

void specialise(Nodes& nodes, const std::vector<int>& has_gradient) {
  for (Node& node : nodes) {
    if (!node.operation) continue;
    Operation::Shared faster = node.operation->specialised(has_gradient[node.inputs.front()] != 0);
    if (faster) node.operation = std::move(faster);
  }
}

/// convolution → activation → pooling becomes pooled convolution → activation → view.
void fuse_pooling(Nodes& nodes, const std::vector<int>& uses) {
  // The node that gives `node` its input, if nothing else needs that.
  const auto only_source = [&](const Node& node) {
    const Value value = node.inputs.front();
    return uses[value] == 1 && nodes[value].operation ? &nodes[value] : nullptr;
  };
  for (Node& pooling : nodes) {
    const Window window = pooling.operation ? pooling.operation->max_window() : Window{};
    Node* const before = window.size > 0 ? only_source(pooling) : nullptr;
    if (before == nullptr) continue;
    Operation::Shared moved = before->operation->after_max_pooling(pooling.layout);
    Node* const source = moved ? only_source(*before) : before;
    if (source == nullptr) continue;
    Operation::Shared fused = source->operation->with_max_pooling(window, pooling.layout);
    if (!fused) continue;
    before->operation = std::move(moved);
    source->operation = std::move(fused);
    before->layout = source->layout = pooling.layout;
    pooling.operation = nullptr;
  }
}

void work_in_place(Nodes& nodes, const std::vector<int>& uses) {
  for (Node& node : nodes) {
    if (!node.operation || !node.operation->works_in_place()) continue;
    const Value value = node.inputs.front();
    const Node& source = nodes[value];
    node.is_in_place = uses[value] == 1 && !source.is_kept && source.operation &&
                       source.operation->releases_output();
  }
}

/// Forward, an activation is applied by the node before it, and backward by the node after it.
void fuse_activations(Nodes& nodes, const std::vector<int>& uses, Value loss_input) {
  const auto activation_of = [](const Node& node) {
    return node.is_in_place ? node.operation->activation() : nullptr;
  };
  const auto applies = [](const Node& node) {
    return node.operation && node.operation->applies_activations();
  };
  for (Value value = 0; value <= loss_input; ++value) {
    Node& node = nodes[value];
    if (!node.operation) continue;
    Node& source = nodes[node.inputs.front()];
    if (activation_of(node) != nullptr && applies(source)) {
      source.output_activation = activation_of(node);
      node.skips_forward = true;
    }
    if (activation_of(source) != nullptr && applies(node) && uses[node.inputs.front()] == 1) {
      node.input_activation = activation_of(source);
      source.skips_backward = true;
    }
  }
}

}  // namespace

std::vector<Node> optimise(const Graph& graph, Passes passes) {
  Nodes nodes = graph.nodes;
  const std::vector<int> uses = Graph::count_uses(nodes, &Node::inputs, nodes.size());
  if (passes.specialise) specialise(nodes, graph.find_gradients());
  if (passes.fuse_pooling) fuse_pooling(nodes, uses);
  const auto is_sequence = [](const Node& node) { return node.layout.shape.is_sequence(); };
  if (std::ranges::any_of(nodes, is_sequence)) {
    if (passes.fuse_feed_forward) fuse_feed_forward(graph, nodes, uses);
    if (passes.fuse_embedding) fuse_embedding(graph, nodes, uses);
  }
  if (passes.work_in_place) work_in_place(nodes, uses);
  if (passes.fuse_activations) fuse_activations(nodes, uses, graph.loss_input());
  return nodes;
}

void fuse_updates(Graph& graph) {
  const std::vector<int> uses =
      Graph::count_uses(graph.nodes, &Node::parameters, graph.parameters.size());
  for (const Node& node : graph.nodes) {
    if (!node.operation || !node.operation->applies_update()) continue;
    Parameter& weights = graph.parameters[node.parameters.front()];
    weights.is_fused = uses[node.parameters.front()] == 1 && weights.learns() &&
                       weights.kind == Parameter::Kind::weights;
  }
  graph.place_parameters();
}

}  // namespace netling
