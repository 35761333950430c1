#pragma once

#include <memory>
#include <vector>

#include "bases/frozen_graph.h"

namespace netling {

/// Runs a frozen graph on one example, and owns all the memory that this takes.
class FrozenExecutor {
 public:
  /// `graph` must outlive it. No pool that it is given has more than `threads`.
  FrozenExecutor(FrozenGraph& graph, int threads);
  FrozenExecutor(const FrozenExecutor&) = delete;
  FrozenExecutor& operator=(const FrozenExecutor&) = delete;

  /// Writes the output without its padding.
  void run(ThreadPool& pool, const Examples& examples, Row row, float* output);

 private:
  [[nodiscard]] Matrix matrix_of(const FrozenGraph::Slot& slot);

  const FrozenGraph& graph_;
  std::vector<Buffer> buffers_;
  std::vector<Flow> flows_;  // for each step
  std::vector<std::unique_ptr<Workspace>> workspaces_;
  Sequences sequences_;
  SharedLists lists_;
};

}  // namespace netling
