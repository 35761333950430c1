#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "common/tensor.h"
#include "compute/update.h"
#include "graph/graph.h"
#include "model/recipe.h"

namespace netling {

class Muon;

/// A gradient optimiser's settings and state. The rules themselves are in compute/update.
class Optimizer {
 public:
  /// `parameters` is the network's block, which must outlive the optimiser.
  [[gnu::cold]] Optimizer(const Graph& graph, Buffer& parameters, const Recipe& recipe);

  /// Reads `optimizer`, `l1`, `l2` and `clipNorm`.
  [[gnu::cold]] void configure(const Recipe& recipe);

  /// Works out the updates for step number `step`, from 0, at this rate.
  void prepare(std::int64_t step, float rate);
  /// For Pass::updates. Null with clipping or Muon, which need whole gradients before any update.
  [[nodiscard]] const Update* fused_updates() const {
    return clip_norm_ > 0 || muon_ ? nullptr : updates_.data();
  }
  /// Clips the gradients and updates the parameters: all, or those that a pass with
  /// fused_updates() has left.
  void apply(ThreadPool& pool, std::span<float> gradients, bool after_fused) const;

  /// The blocks of state, one after another.
  [[nodiscard]] std::span<float> state() { return state_; }
  [[nodiscard]] std::span<const float> state() const { return state_; }
  /// A squared gradient can overflow while the loss is finite. Its weight then never moves again.
  [[nodiscard]] bool is_finite() const;
  void read_state(std::vector<Tensor>& tensors) const;
  void write_state(std::span<const Tensor> tensors);

 private:
  /// βⁿ for an n that mostly grows by 1, by the same multiplications however n was reached.
  struct Power {
    double base = 0;
    double value = 1;
    std::int64_t exponent = 0;

    double to(std::int64_t wanted);
  };

  /// Scales the gradients down together, if their norm is above the limit.
  void clip(std::span<float> gradients) const;
  [[nodiscard]] std::span<float> block(float* start) const;

  const Graph& graph_;
  Update update_;                // what the groups have in common
  std::vector<Update> updates_;  // for each group
  float epsilon_ = 0;
  float weight_decay_ = 0;
  float clip_norm_ = 0;
  Power beta1_;
  Power beta2_;
  Buffer state_;
  float rate_ = 0;
  std::shared_ptr<Muon> muon_;
};

}  // namespace netling
