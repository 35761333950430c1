#include "network/stepper.h"

#include <algorithm>
#include <cassert>
#include <limits>
#include <utility>

namespace netling {

Stepper::Stepper(Network& network)
    : network_(network),
      executor_(network.graph(), {.capacity = 1,
                                  .threads = network.pass().pool->threads(),
                                  .passes = network.passes(),
                                  .parameters = network.parameters(),
                                  .continues = true}) {
  assert(network.graph().output().shape.is_sequence());
  for (const Node& node : network.graph().nodes) {
    assert(!node.operation || !node.operation->looks_ahead());
    if (node.operation && node.operation->limits_steps()) is_limited_ = true;
  }
}

int Stepper::room() const {
  return is_limited_ ? network_.graph().output().shape.steps - taken_
                     : std::numeric_limits<int>::max();
}

std::span<const float> Stepper::feed(std::span<const float> steps) {
  const Graph& graph = network_.graph();
  const Shape shape = graph.nodes.front().layout.shape;
  const auto features = static_cast<std::size_t>(shape.channels);
  assert(!steps.empty() && steps.size() % features == 0);
  assert(std::cmp_less_equal(steps.size() / features, room()));

  Pass pass = network_.pass();
  pass.rows = 1;
  int length = 0;
  while (!steps.empty()) {
    for (length = 0; length < shape.steps && !steps.empty(); ++length) {
      std::ranges::copy(steps.first(features), executor_.values(0).row(length));
      steps = steps.subspan(features);
    }
    executor_.set_lengths({&length, 1}, taken_);
    executor_.forward(pass);
    taken_ = std::min(taken_ + length, shape.steps);
  }
  executor_.finish(pass);
  return {executor_.values(graph.last()).row(length - 1),
          static_cast<std::size_t>(graph.output().shape.channels)};
}

}  // namespace netling
