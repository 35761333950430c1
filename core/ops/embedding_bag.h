#pragma once

#include <span>

#include "graph/graph.h"
#include "graph/operation.h"

namespace netling::ops {

/// Takes a list and a bag of indices. It gives the list, and after it `width` more numbers: the sum
/// of each index's embedding times its weight. Its parameter is [width, choices], as the weights of
/// a dense layer on one-hot inputs would be, and belongs in a sparse group.
///
/// In training it drops each index with the probability `dropout`, and scales up the others.
/// `stream` is a number that no other operation has.
Operation::Shared embedding_bag(Layout list, int choices, int width, double dropout, int stream);

/// Applies a sparse group's update from whole gradients, to the same bits as the fused update.
void update_tables(const Graph& graph, int group, const Update& update,
                   std::span<const float> gradients, bool after_fused);

}  // namespace netling::ops
