#pragma once

#include <span>

#include "common/json.h"
#include "graph/executor.h"
#include "network/neurons.h"

namespace netling {

/// What a step left behind. The executor overwrote nothing, and the spans are blocks.
struct TracedStep {
  const Executor& executor;
  std::span<const Row> rows;
  std::span<const float> before;
  std::span<const float> gradients;
  std::span<const float> after;
};

/// Reads the step's numbers out, neuron by neuron: `rows`, `inputs`, `targets` and `layers` of
/// `Trace` in bindings/types.
Json describe_step(Network& network, const TracedStep& step);

}  // namespace netling
