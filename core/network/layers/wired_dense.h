#pragma once

#include <memory>
#include <vector>

#include "network/layers/dense.h"

namespace netling {

/// A dense layer in which connections are absent, or neurons have their own input function. The
/// matrix products still serve the weighted sums: an absent weight is a 0 that gets no gradient.
class WiredDense final : public Dense {
 public:
  WiredDense(Layout input, const Settings& settings, const Registry& registry);

  void reserve(const Room& room) override;
  void forward(const Pass& pass, const Flow& flow) override;
  void backward(const Pass& pass, const Flow& flow) override;
  void constrain(float* block) const override;
  [[nodiscard]] bool applies_activations() const override { return false; }

  [[nodiscard]] bool connects(int unit, int source) const override;
  [[nodiscard]] float weighted_input(int unit, float value, float weight) const override;

 private:
  /// One neuron's weights and inputs, without the absent ones.
  struct Gathered {
    InputFunction::Numbers weights;
    Matrix inputs;
  };

  [[nodiscard]] int source(int unit, int at) const {
    return connections_.empty() ? at : connections_[unit][at];
  }
  Gathered gather(const Pass& pass, const Flow& flow, int unit);
  void backward_own(const Pass& pass, const Flow& flow, int unit);

  std::vector<std::vector<int>> connections_;  // sorted; empty when all are present
  std::vector<std::shared_ptr<const InputFunction>> functions_;  // null for a weighted sum
  std::vector<int> own_units_;                                   // those with a function
  Buffer weights_;
  Buffer inputs_;
  Buffer slopes_;
  Buffer masked_gradient_;
};

}  // namespace netling
