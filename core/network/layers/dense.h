#pragma once

#include "compute/nonzeros.h"
#include "compute/product.h"
#include "network/builder.h"
#include "network/layers/sparse_operand.h"

namespace netling {

extern const LayerType dense_type;

/// sums = inputs × weights + biases, with weights [inputs][units].
class Dense : public Layer {
 public:
  Dense(Layout input, const Settings& settings);

  void reserve(const Room& room) override;
  void forward(const Pass& pass, const Flow& flow) override;
  void backward(const Pass& pass, const Flow& flow) override;
  [[nodiscard]] bool applies_activations() const override { return true; }

  [[nodiscard]] const Parameter& weights() const { return parameters[0]; }
  [[nodiscard]] const Parameter& biases() const { return parameters[1]; }

  [[nodiscard]] virtual bool connects(int /*unit*/, int /*source*/) const { return true; }
  /// The inputs that a neuron is connected to.
  [[nodiscard]] std::vector<int> sources(int unit) const;
  /// What one connection adds to its neuron's sum.
  [[nodiscard]] virtual float weighted_input(int unit, float value, float weight) const;

 protected:
  /// Threads cut rows at multiples of both heights of the register tile.
  static constexpr int row_grain = 12;

  /// Of each of the three products, so that all or none are shared and the weights stay where they
  /// are. Just passing over the weights counts as a few rows.
  [[nodiscard]] std::int64_t cost(int rows) const {
    return std::int64_t{rows + 2} * panels_.size();
  }

  /// The product that gives some rows of one panel of `sums`.
  [[nodiscard]] Product sums_of(const Pass& pass, Matrix sums, Piece piece) const;

  SparseOperand sparse_inputs_;
  Nonzeros input_lists_;

 private:
  void find_input_gradient(const Pass& pass, const Flow& flow);
  void find_weight_gradient(const Pass& pass, const Flow& flow, Piece piece);

  Panels panels_;
  Buffer transposed_;  // for each thread, one panel of the weights' transpose
  SparseOperand sparse_gradient_;
  SharedLists* shared_ = nullptr;
};

}  // namespace netling
