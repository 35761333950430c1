#include "ops/step_linear.h"

#include <algorithm>

#include "compute/tall.h"
#include "ops/feed_forward.h"
#include "ops/linear.h"

namespace netling::ops {
namespace {

/// A batch with enough zeros to skip is left to Linear.
class StepLinear final : public Linear {
 public:
  using Linear::Linear;

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override {
    auto state = std::make_unique<Whole>();
    prepare(*state, room);
    if (room.passes_back) state->all_transposed.resize(transposed(panels()).size());
    return state;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    if (flow.state<Whole>().sparse_inputs.measure(pass, flow.input())) {
      return Linear::forward(pass, flow);
    }
    each_block(pass, [&](int first, int rows) {
      const Strided sums = flow.output.block(first, rows);
      multiply_tall(flow.input().block(first, rows), rows, {flow.parameters[0].data(), panels()},
                    {flow.parameters[1].data(), 0}, sums);
      if (flow.output_activation == nullptr) return;
      flow.output_activation->forward_in_place(sums, rows, output.pitch);
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    Whole& state = flow.state<Whole>();
    const bool passes_back = !flow.input_gradient().empty();
    if (state.sparse_inputs.is_listed() ||
        (passes_back && state.sparse_gradient.measure(pass, flow.output_gradient))) {
      return Linear::backward(pass, flow);
    }
    if (passes_back) pass_back(pass, flow);
    if (!flow.learns) return;
    sum_outer_products(*pass.pool, flow.input().top(pass.rows), flow.output_gradient.top(pass.rows),
                       pass.rows, {flow.gradients[0].data(), panels()}, flow.gradients[1].data());
  }

  [[nodiscard]] Shared with_activation_and(const Activation& activation,
                                           const Operation& next) const override {
    if (next.kind() != kind() || !activation.is_zero_below_zero()) return nullptr;
    const auto& second = static_cast<const Linear&>(next);
    if (second.has_biases() != has_biases()) return nullptr;
    return feed_forward(input, output.shape.channels, activation, next.output.shape.channels);
  }

 private:
  struct Whole final : State {
    Buffer all_transposed;
  };

  /// Calls `visit(first, rows)`.
  template <class Visit>
  void each_block(const Pass& pass, Visit visit) const {
    pass.pool->run({1, pass.rows, row_grain, cost(pass.rows)}, [&](Piece piece) {
      for (int first = piece.first; first < piece.end; first += block_rows) {
        visit(first, std::min(block_rows, piece.end - first));
      }
    });
  }

  void pass_back(const Pass& pass, const Flow& flow) const {
    const Weights back = transpose_weights(*pass.pool, {flow.parameters[0].data(), panels()},
                                           flow.state<Whole>().all_transposed.data());
    each_block(pass, [&](int first, int rows) {
      const Strided gradient = flow.input_gradient().block(first, rows);
      multiply_tall(flow.output_gradient.block(first, rows), rows, back, from_zero, gradient);
      if (flow.input_activation == nullptr) return;
      flow.input_activation->backward_in_place(flow.input().block(first, rows), gradient, rows,
                                               input.pitch);
    });
  }
};

}  // namespace

Operation::Shared step_linear(Layout input, int units, bool has_biases) {
  return std::make_shared<StepLinear>(input, units, has_biases);
}

}  // namespace netling::ops
