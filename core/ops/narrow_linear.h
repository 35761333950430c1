#pragma once

#include "compute/narrow.h"
#include "ops/linear.h"

namespace netling::ops {

/// A linear operation that is one tile wide. Its numbers are the same as Linear's, to the bit.
class NarrowLinear final : public Linear {
 public:
  using Linear::Linear;

  [[nodiscard, gnu::cold]] std::unique_ptr<Workspace> reserve(const Room& room) const override {
    const Flow& flow = *room.flow;
    const auto narrow = [&](const Flow::Parameters& numbers) {
      return Narrow{panels().depth, panels().columns, numbers[0].data(), numbers[1].data()};
    };
    const auto whole = [&](const Matrix& matrix) {
      return matrix.empty() ? Strided{} : matrix.top(padded(room.rows));
    };
    auto operands = std::make_unique<Operands>();
    operands->parameters = narrow(flow.parameters);
    operands->gradients = narrow(flow.gradients);
    operands->inputs = whole(flow.input());
    operands->sums = whole(flow.output);
    operands->input_gradient = whole(flow.input_gradient());
    operands->sum_gradient = whole(flow.output_gradient);
    return operands;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    const Operands& its = flow.state<Operands>();
    narrow_forward(its.parameters, pass.rows, its.inputs, its.sums);
    if (flow.output_activation == nullptr) return;
    flow.output_activation->forward_in_place(its.sums, pass.rows, its.sums.stride);
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    const Operands& its = flow.state<Operands>();
    if (its.input_gradient.data != nullptr) {
      narrow_input_gradient(its.parameters, pass.rows, its.sum_gradient, its.input_gradient);
    }
    if (flow.input_activation != nullptr) {
      flow.input_activation->backward_in_place(its.inputs, its.input_gradient, pass.rows,
                                               its.inputs.stride);
    }
    narrow_weight_gradient(its.gradients, pass.rows, its.inputs, its.sum_gradient);
  }

 private:
  /// The kernels' arguments. Making them for each pass would cost a tiny network 3% of its time.
  struct Operands final : Workspace {
    Narrow parameters;
    Narrow gradients;
    Strided inputs;
    Strided sums;
    Strided input_gradient;
    Strided sum_gradient;
  };
};

}  // namespace netling::ops
