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
  }

  void backward(const Pass& pass, const Flow& flow) override {
    if (flow.input_gradient.data != nullptr) {
      narrow_input_gradient(narrow_, pass.parameters, pass.rows, flow.output_gradient,
                            flow.input_gradient);
    }
    narrow_weight_gradient(narrow_, pass.gradients, pass.rows, flow.input, flow.output_gradient);
  }

  [[nodiscard]] bool applies_activations() const override { return false; }

 private:
  Narrow narrow_;
};

}  // namespace netling
