#include "bases/frozen_base.h"

#include <cassert>

#include "bases/frozen_executor.h"
#include "bases/frozen_graph.h"

namespace netling {

FrozenBase::FrozenBase(const Base& base, int end, ThreadPool& pool, bool rounds) : pool_(&pool) {
  Graph graph;
  const Value picture = graph.add_input(Layout::compact(base_shape(*base.type, base.side, 0)));
  append_base(graph, picture, *base.type, base.side, {0, end}, true);
  graph_ = std::make_unique<FrozenGraph>(graph, base.tensors, rounds);
  executors_.push_back(std::make_unique<FrozenExecutor>(*graph_, pool.threads()));
}

FrozenBase::FrozenBase(FrozenBase&& other) noexcept = default;
FrozenBase& FrozenBase::operator=(FrozenBase&& other) noexcept = default;
FrozenBase::~FrozenBase() = default;

Shape FrozenBase::output() const { return graph_->output.layout.shape; }

void FrozenBase::run(const Examples& pictures, std::span<const Row> rows,
                     std::span<float> outputs) {
  const auto size = static_cast<std::size_t>(output().size());
  assert(outputs.size() >= rows.size() * size);
  const int count = static_cast<int>(rows.size());
  const int threads = pool_->threads();

  // Threads take whole pictures while there is one for each, as they then never wait for one
  // another.
  const int apart = threads > 1 ? count / threads * threads : 0;
  if (apart > 0) {
    while (std::ssize(executors_) < threads) {
      executors_.push_back(std::make_unique<FrozenExecutor>(*graph_, 1));
    }
    constexpr std::int64_t worth_sharing = std::int64_t{1} << 40;
    pool_->run({.parts = apart, .count = 1, .cost = worth_sharing}, [&](Piece piece) {
      ThreadPool alone(1);
      executors_[piece.thread]->run(alone, pictures, rows[piece.part], &outputs[piece.part * size]);
    });
  }
  for (int at = apart; at < count; ++at) {
    executors_.front()->run(*pool_, pictures, rows[at], &outputs[at * size]);
  }
}

}  // namespace netling
