// The passes that only sequences need.

#include <utility>

#include "graph/passes.h"

namespace netling {

void fuse_feed_forward(const Graph& graph, std::vector<Node>& nodes, const std::vector<int>& uses) {
  for (Value value = 0; value + 2 <= graph.loss_input(); ++value) {
    Node& first = nodes[value];
    Node& between = nodes[value + 1];
    Node& second = nodes[value + 2];
    const auto follows = [&](const Node& node, Value source) {
      return node.operation && node.inputs.front() == source && uses[source] == 1;
    };
    if (!first.operation || !follows(between, value) || !follows(second, value + 1)) continue;
    const Activation* const activation = between.operation->activation();
    if (activation == nullptr || graph.learns(first) != graph.learns(second)) continue;
    Operation::Shared fused = first.operation->with_activation_and(*activation, *second.operation);
    if (!fused) continue;
    first.operation = std::move(fused);
    for (const int parameter : std::exchange(second.parameters, {})) {
      first.parameters.push_back(parameter);
    }
    first.layout = between.layout = second.layout;
    between.operation = second.operation = nullptr;
  }
}

}  // namespace netling
