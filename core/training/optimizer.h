#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/tensor.h"
#include "compute/update.h"
#include "network/graph.h"
#include "network/settings.h"

namespace netling {

/// A gradient optimiser's settings and state. The rules themselves are in compute/update.
class Optimizer {
 public:
  /// `parameters` is the network's block, which must outlive the optimiser.
  Optimizer(const Graph& graph, Buffer& parameters, const Settings& recipe);

  /// Reads `optimizer`, `l1`, `l2` and `clipNorm`.
  void configure(const Settings& recipe);

  /// The update for step number `step`, from 0, at this rate.
  const Update& update_for(std::int64_t step, float rate);

  [[nodiscard]] bool clips() const { return clip_norm_ > 0; }
  /// Scales the gradients down together, if their norm is above the limit.
  void clip(std::span<float> gradients) const;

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

  [[nodiscard]] std::span<float> block(float* start) const;

  const Graph& graph_;
  Update update_;
  float epsilon_ = 0;
  float weight_decay_ = 0;
  float clip_norm_ = 0;
  Power beta1_;
  Power beta2_;
  Buffer state_;
};

}  // namespace netling
