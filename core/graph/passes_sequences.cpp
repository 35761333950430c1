// The passes that only sequences need.

#include <utility>

#include "graph/passes.h"

namespace netling {
namespace {

/// Whether a node is the only one to take `source`.
bool only_takes(const Node& node, Value source, const std::vector<int>& uses) {
  return node.operation && node.inputs.front() == source && uses[source] == 1;
}

/// Has `first` do the work of `last` too, which becomes a view.
void absorb(Node& first, Node& last, Operation::Shared fused) {
  first.operation = std::move(fused);
  for (const int parameter : std::exchange(last.parameters, {}))
    first.parameters.push_back(parameter);
  first.layout = last.layout;
  last.operation = nullptr;
}

}  // namespace

void fuse_feed_forward(const Graph& graph, std::vector<Node>& nodes, const std::vector<int>& uses) {
  for (Value value = 0; value + 2 <= graph.loss_input(); ++value) {
    Node& first = nodes[value];
    Node& between = nodes[value + 1];
    Node& second = nodes[value + 2];
    if (!first.operation || !only_takes(between, value, uses) ||
        !only_takes(second, value + 1, uses))
      continue;
    const Activation* const activation = between.operation->activation();
    if (activation == nullptr || graph.learns(first) != graph.learns(second)) continue;
    Operation::Shared fused = first.operation->with_activation_and(*activation, *second.operation);
    if (!fused) continue;
    absorb(first, second, std::move(fused));
    between.layout = second.layout;
    between.operation = nullptr;
  }
}

void fuse_embedding(const Graph& graph, std::vector<Node>& nodes, const std::vector<int>& uses) {
  for (Value value = 0; value < graph.loss_input(); ++value) {
    Node& first = nodes[value];
    Node& second = nodes[value + 1];
    if (first.parameters.empty() || !only_takes(second, value, uses)) continue;
    if (second.operation->kind() != "linear" || graph.learns(first) != graph.learns(second))
      continue;
    if (first.parameters.front() == second.parameters.front()) continue;  // tied weights
    if (Operation::Shared fused = first.operation->with_linear(*second.operation)) {
      absorb(first, second, std::move(fused));
    }
  }
}

}  // namespace netling
