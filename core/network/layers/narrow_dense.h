#pragma once

#include "compute/narrow.h"
#include "network/layers/dense.h"

namespace netling {

/// A layer that is one tile wide. Its numbers are the same as Dense's, to the bit.
class NarrowDense final : public Dense {
 public:
  using Dense::Dense;

  void reserve(const Room& /*room*/) override {
    narrow_ = {input.shape.channels, output.shape.channels, weights().offset, biases().offset};
  }

  void forward(const Pass& pass, const Flow& flow) override {
    narrow_forward(narrow_, pass.parameters, pass.rows, flow.input, flow.output);
    if (flow.output_activation == nullptr) return;
    flow.output_activation->forward_in_place(flow.output, pass.rows, flow.output.stride);
  }

  void backward(const Pass& pass, const Flow& flow) override {
    if (flow.input_gradient.data != nullptr) {
      narrow_input_gradient(narrow_, pass.parameters, pass.rows, flow.output_gradient,
                            flow.input_gradient);
    }
    if (flow.input_activation != nullptr) {
      flow.input_activation->backward_in_place(flow.input, flow.input_gradient, pass.rows,
                                               flow.input.stride);
    }
    narrow_weight_gradient(narrow_, pass.gradients, pass.rows, flow.input, flow.output_gradient);
  }

 private:
  Narrow narrow_;
};

}  // namespace netling
