#pragma once

// The fast paths, as passes that rewrite a graph. No pass renumbers a node.

#include <vector>

#include "graph/graph.h"

namespace netling {

/// Which passes run. Tests turn each off to compare it with the plain way.
struct Passes {
  /// Operations take a faster form for their sizes: narrow, thin, tapering or in blocks, for a
  /// linear one.
  bool specialise = true;
  /// Max pooling joins the convolution before it, whose own output then never exists.
  bool fuse_pooling = true;
  /// On sequences, two linear operations with a ReLU between them become one, which skips its
  /// zeros.
  bool fuse_feed_forward = true;
  /// A linear operation joins the embedding before it, and takes each different index only once.
  bool fuse_embedding = true;
  /// An activation overwrites its sums.
  bool work_in_place = true;
  /// Such an activation is applied by the operations on either side, piece by piece.
  bool fuse_activations = true;
  /// A large weight that has one use is updated while its gradient is in the cache.
  bool fuse_updates = true;
};

/// The graph's nodes after the passes that change nodes. They all use the graph's parameters.
std::vector<Node> optimise(const Graph& graph, Passes passes);

/// linear → activation → linear becomes feed-forward → view → view. It has a source of its own,
/// which a network without sequences never reaches.
void fuse_feed_forward(const Graph& graph, std::vector<Node>& nodes, const std::vector<int>& uses);

/// embedding → linear becomes one operation and a view. It is in the same source.
void fuse_embedding(const Graph& graph, std::vector<Node>& nodes, const std::vector<int>& uses);

/// The pass that changes parameters: it marks the fused ones, and places them all again.
void fuse_updates(Graph& graph);

}  // namespace netling
