#pragma once

#include <memory>
#include <span>
#include <vector>

#include "bases/base.h"
#include "compute/rounded.h"
#include "compute/thread_pool.h"
#include "data/examples.h"

namespace netling {

struct FrozenGraph;
class FrozenExecutor;

/// The first blocks of a base, made ready to run fast on weights that do not change.
class FrozenBase {
 public:
  /// It copies the weights that it needs, and refuses as Graph::write() does. `pool` must outlive
  /// it. With `rounds`, most products are in 16-bit whole numbers.
  FrozenBase(const Base& base, int end, ThreadPool& pool, bool rounds = RoundedLinear::is_faster());
  FrozenBase(FrozenBase&& other) noexcept;
  FrozenBase& operator=(FrozenBase&& other) noexcept;
  ~FrozenBase();

  [[nodiscard]] Shape output() const;

  /// Writes [rows][output().size()], pixel by pixel or step by step, as `Examples` hold them. A
  /// picture's numbers depend neither on the other pictures nor on the threads.
  void run(const Examples& pictures, std::span<const Row> rows, std::span<float> outputs);

 private:
  ThreadPool* pool_;
  std::unique_ptr<FrozenGraph> graph_;
  /// One for each thread, once a batch has been that large. The first can also use them all.
  std::vector<std::unique_ptr<FrozenExecutor>> executors_;
};

}  // namespace netling
