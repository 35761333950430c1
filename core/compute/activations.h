#pragma once

#include <span>
#include <string_view>

#include "compute/matrix.h"

namespace netling {

/// A function from a neuron's sum to its output, applied to whole vectors. Arrays may coincide.
class Activation {
 public:
  virtual ~Activation() = default;

  virtual void forward(const float* sums, float* outputs, int count) const = 0;

  /// ∂loss/∂sum from ∂loss/∂output. `values` are the sums if needs_sums(), and else the outputs.
  virtual void backward(const float* values, const float* output_gradient, float* sum_gradient,
                        int count) const = 0;

  /// The same two on a part of a matrix, for a function that does not need the sums.
  void forward_in_place(Strided values, int rows, int columns) const {
    if (values.stride == columns) return forward(values.data, values.data, rows * columns);
    for (int row = 0; row < rows; ++row) forward(values.row(row), values.row(row), columns);
  }
  void backward_in_place(Strided outputs, Strided gradient, int rows, int columns) const {
    if (outputs.stride == columns) {
      return backward(outputs.data, gradient.data, gradient.data, rows * columns);
    }
    for (int row = 0; row < rows; ++row) {
      backward(outputs.row(row), gradient.row(row), gradient.row(row), columns);
    }
  }

  /// Whether the slope takes the sum. If not, the outputs can overwrite the sums.
  [[nodiscard]] virtual bool needs_sums() const = 0;

  /// Whether it is known that a larger sum never gives a smaller output.
  [[nodiscard]] virtual bool never_falls() const { return false; }
  /// Whether it is known that the output and the slope are 0 for every sum up to 0.
  [[nodiscard]] virtual bool is_zero_below_zero() const { return false; }
};

struct NamedActivation {
  std::string_view name;
  const Activation* activation;
};

/// Every built-in activation that works on one neuron at a time, which leaves out softmax.
std::span<const NamedActivation> built_in_activations();

/// Those of the pretrained bases, some of which no recipe can name.
std::span<const NamedActivation> base_activations();

/// outputs = eˢᵘᵐˢ / Σ eˢᵘᵐˢ along each row. Both matrices have room for whole vectors of rows.
void softmax(Strided sums, Strided outputs, int rows, int columns);

/// ∂loss/∂sum = output × (∂loss/∂output − Σ output × ∂loss/∂output).
void softmax_backward(Strided outputs, Strided output_gradient, Strided sum_gradient, int rows,
                      int columns);

}  // namespace netling
