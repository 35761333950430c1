#pragma once

#include "compute/nonzeros.h"
#include "compute/product.h"
#include "graph/operation.h"
#include "ops/sparse_operand.h"

namespace netling::ops {

/// sums = inputs × weights + biases, on a list or on each step of a sequence. Its parameters are
/// the weights and, if it has them, the biases.
class Linear : public Operation {
 public:
  Linear(Layout input, int units, bool has_biases = true);

  [[nodiscard]] std::string_view kind() const override { return "linear"; }

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override;
  void forward(const Pass& pass, const Flow& flow) const override;
  void backward(const Pass& pass, const Flow& flow) const override;

  [[nodiscard]] bool releases_output() const override { return true; }
  [[nodiscard]] bool applies_activations() const override { return true; }
  [[nodiscard]] bool applies_update() const override;
  [[nodiscard, gnu::cold]] Shared specialised(bool passes_back) const override;

  [[nodiscard]] bool has_biases() const { return has_biases_; }
  /// What a recipe calls the way in which a neuron combines its inputs.
  [[nodiscard]] virtual std::string_view combine(int /*unit*/) const { return "weightedSum"; }
  [[nodiscard]] virtual bool connects(int /*unit*/, int /*source*/) const { return true; }
  /// The inputs that a neuron is connected to.
  [[nodiscard]] std::vector<int> sources(int unit) const;
  /// What one connection adds to its neuron's sum.
  [[nodiscard]] virtual float weighted_input(int unit, float value, float weight) const;

 protected:
  struct State : Workspace {
    SparseOperand sparse_inputs;
    Nonzeros input_lists;
    SparseOperand sparse_gradient;
    Buffer transposed;  // for each thread, one panel of the weights' transpose
    SharedLists* shared = nullptr;
  };

  /// Threads cut rows at multiples of both heights of the register tile.
  static constexpr int row_grain = 12;

  /// Of each of the three products, so that all or none are shared and the weights stay where they
  /// are. Just passing over the weights counts as a few rows.
  [[nodiscard]] std::int64_t cost(int rows) const {
    return std::int64_t{rows + 2} * panels_.size();
  }

  [[nodiscard]] const Panels& panels() const { return panels_; }
  [[gnu::cold]] void prepare(State& state, const Room& room) const;
  /// The product that gives some rows of one panel of `sums`.
  [[nodiscard]] Product sums_of(const Flow& flow, const Matrix& sums, Piece piece) const;

 private:
  /// The product that gives some ∂weights, from inputs that are not listed.
  virtual void multiply_inputs(const ByColumns& inputs, const Product& product) const;
  void find_input_gradient(const Pass& pass, const Flow& flow) const;
  void find_weight_gradient(const Pass& pass, const Flow& flow, Piece piece) const;

  Panels panels_;  // the weights, [inputs][units]
  bool has_biases_;
};

}  // namespace netling::ops
