#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "graph/graph.h"

namespace netling {

/// Where each value and gradient of a batch lies in one buffer. A place counts the floats that one
/// example takes in all the matrices before it, so the plan holds for any number of rows.
struct MemoryPlan {
  using Place = std::int64_t;
  static constexpr Place nowhere = -1;

  struct Places {
    Place value = nowhere;
    Place gradient = nowhere;
    /// Where the node writes each input's gradient. An input's last use, whose backward pass runs
    /// first, writes that value's own. Each other use has a place apart, which is then added to it.
    std::array<Place, Flow::most_inputs> input_gradients{nowhere, nowhere, nowhere};
  };

  /// `nodes` are the graph's, after any passes.
  MemoryPlan(const Graph& graph, std::span<const Node> nodes, bool trains);

  std::vector<Places> places;  ///< For each node.
  Place loss_gradient = nowhere;
  Place targets = nowhere;
  Place row_weights = nowhere;
  std::int64_t floats_per_row = 0;
};

}  // namespace netling
