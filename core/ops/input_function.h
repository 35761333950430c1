#pragma once

#include <span>

#include "compute/matrix.h"

namespace netling {

/// How one neuron combines its inputs with its weights. The bias is added afterwards.
class InputFunction {
 public:
  using Numbers = std::span<const float>;
  virtual ~InputFunction() = default;

  /// `inputs` is [rows][weights], and `sums` is one column.
  virtual void forward(Strided inputs, int rows, Numbers weights, Strided sums) const = 0;

  /// Writes ∂sum/∂input and ∂sum/∂weight, both [rows][weights].
  virtual void slopes(Strided inputs, int rows, Numbers weights, Strided by_input,
                      Strided by_weight) const = 0;
};

}  // namespace netling
