#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "compute/muon.h"
#include "compute/thread_pool.h"
#include "compute/update.h"
#include "graph/graph.h"
#include "model/recipe.h"

namespace netling {

/// The optimiser `muon`: Muon's step for the hidden layers' matrices, and Adam's for the
/// embeddings, the output layer and the vectors, each at a rate of its own.
class Muon {
 public:
  /// `graph` must outlive it. Its callers hold no more than the pointer, so that a binary without
  /// it has none of its code.
  static std::shared_ptr<Muon> create(const Graph& graph);
  explicit Muon(const Graph& graph);

  void configure(const OptimizerSettings& settings);
  /// `updates` are Adam's for each group at the learning rate, which is `rate`. It overwrites the
  /// gradients.
  void apply(ThreadPool& pool, std::span<const Update> updates, float rate,
             std::span<float> gradients);

  /// The multiply-adds of one step.
  [[nodiscard]] std::int64_t cost() const { return cost_; }

 private:
  enum class Role : std::uint8_t { hidden, embedding, output, vector };

  struct Hidden {
    MuonMatrix matrix;
    int group = 0;
  };

  void find_roles();
  /// Adam's `update`, at the rate for this role.
  [[nodiscard]] Update for_role(Update update, Role role) const;

  const Graph& graph_;
  OptimizerSettings settings_;
  std::vector<Role> roles_;  // for each parameter
  std::vector<Hidden> hidden_;
  std::int64_t cost_ = 0;
};

}  // namespace netling
