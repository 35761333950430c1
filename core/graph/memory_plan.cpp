#include "graph/memory_plan.h"

#include <utility>

namespace netling {

MemoryPlan::MemoryPlan(const Graph& graph, std::span<const Node> nodes, bool trains)
    : places(nodes.size()) {
  const auto take = [&](std::int64_t floats) {
    return std::exchange(floats_per_row, floats_per_row + floats);
  };
  const auto take_for = [&](const Layout& layout) {
    return take(std::int64_t{layout.stride()} * layout.shape.rows());
  };
  // A sequence is long, so its gradient takes the place of an earlier value's, whose backward pass
  // comes later. That one is likelier to be in the cache.
  std::vector<std::pair<const Layout*, Place>> spare;
  const auto take_gradient = [&](const Layout& layout) {
    for (auto& [its, place] : spare) {
      if (place != nowhere && *its == layout) return std::exchange(place, nowhere);
    }
    return take_for(layout);
  };
  const std::vector<int> has_gradient = graph.find_gradients();
  const Value loss_input = graph.loss_input();
  std::vector<int> uses_left =
      Graph::count_uses(nodes.first(loss_input + 1), &Node::inputs, nodes.size());

  for (Value value = 0; value < std::ssize(nodes); ++value) {
    const Node& node = nodes[value];
    Places& own = places[value];
    for (std::size_t at = 0; at < node.inputs.size(); ++at) {
      const Value input = node.inputs[at];
      if (places[input].gradient == nowhere) continue;
      own.input_gradients[at] =
          --uses_left[input] > 0 ? take_gradient(nodes[input].layout) : places[input].gradient;
    }
    if (node.is_in_place || node.is_view()) {
      own.value = places[node.inputs.front()].value;
      own.gradient = own.input_gradients.front();
    } else {
      own.value = take_for(node.layout);
      if (trains && has_gradient[value] != 0) own.gradient = take_gradient(node.layout);
    }
    for (std::size_t at = 0; at < node.inputs.size(); ++at) {
      const Layout& layout = nodes[node.inputs[at]].layout;
      const Place written = own.input_gradients[at];
      if (layout.shape.is_sequence() && written != own.gradient)
        spare.emplace_back(&layout, written);
    }
  }

  // The loss always writes a gradient, and its targets lie by column.
  loss_gradient = places[loss_input].gradient;
  if (loss_gradient == nowhere) loss_gradient = take_for(graph.output());
  targets = take_for(graph.output());
  row_weights = take(graph.output().shape.rows());
}

}  // namespace netling
