#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ops/input_function.h"
#include "ops/linear.h"

namespace netling::ops {

/// A linear operation in which connections are absent, or neurons have their own input function.
/// The matrix products still serve the weighted sums: an absent weight is a 0 that gets no
/// gradient.
class WiredLinear final : public Linear {
 public:
  struct Neuron {
    std::string combine;                            ///< What a recipe calls its function,
    std::shared_ptr<const InputFunction> function;  ///< which is null for a weighted sum.
  };

  /// `connections` has the sorted inputs of each neuron, or is empty when all are present.
  WiredLinear(Layout input, std::vector<Neuron> neurons, std::vector<std::vector<int>> connections);

  [[nodiscard]] std::string_view kind() const override { return "wiredLinear"; }
  void describe(const Attributes& attributes) const override;

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override;
  void forward(const Pass& pass, const Flow& flow) const override;
  void backward(const Pass& pass, const Flow& flow) const override;
  void constrain(std::span<float> numbers) const override;

  // Its own work comes after the products, and before the activation and the update.
  [[nodiscard]] bool applies_activations() const override { return false; }
  [[nodiscard]] bool applies_update() const override { return false; }
  [[nodiscard]] Shared specialised(bool passes_back) const override;

  [[nodiscard]] std::string_view combine(int unit) const override { return neurons_[unit].combine; }
  [[nodiscard]] bool connects(int unit, int source) const override;
  [[nodiscard]] float weighted_input(int unit, float value, float weight) const override;

 private:
  /// One neuron's weights and inputs, without the absent ones.
  struct Gathered {
    InputFunction::Numbers weights;
    Strided inputs;
  };

  struct WiredState final : State {
    Buffer weights;
    Buffer inputs;
    Buffer slopes;
    Buffer masked_gradient;
  };

  [[nodiscard]] int source(int unit, int at) const {
    return connections_.empty() ? at : connections_[unit][at];
  }
  [[nodiscard]] Gathered gather(const Pass& pass, const Flow& flow, int unit) const;
  void backward_own(const Pass& pass, const Flow& flow, int unit) const;

  std::vector<Neuron> neurons_;
  std::vector<std::vector<int>> connections_;
  std::vector<int> own_units_;  // those with a function
};

}  // namespace netling::ops
