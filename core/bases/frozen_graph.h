#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "compute/padded_depthwise.h"
#include "compute/rounded.h"
#include "graph/graph.h"

namespace netling {

/// A graph of one input with its weights, rewritten for running forward on one example at a time.
/// Activations join the products before them, padding joins depthwise convolutions, products may be
/// rounded, and a value's memory is reused after its last use. So all of a pass stays in the cache,
/// but for the weights.
struct FrozenGraph {
  /// A value, and the buffer that holds it while it is needed.
  struct Slot {
    Layout layout;
    int buffer = 0;
  };

  struct Step {
    Operation::Shared operation;
    std::vector<Slot> inputs{};
    Slot output{};
    const Activation* activation = nullptr;  ///< Of the output.
    /// It has one of these.
    std::vector<Buffer> parameters{};
    std::optional<RoundedLinear> rounded{};
    std::optional<PaddedDepthwise> depthwise{};
  };

  /// Refuses as Graph::write() does.
  FrozenGraph(const Graph& graph, std::span<const Tensor> tensors, bool rounds);

  Slot input;
  Slot output;
  std::vector<Step> steps;
  std::vector<std::size_t> buffer_sizes;
};

}  // namespace netling
