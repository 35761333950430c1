#pragma once

// A linear operation's products when it is one tile wide. It then takes tens of nanoseconds, less
// than choosing panels, pieces and tiles would, so each pass is one call with the kernel inlined.

#include "compute/matrix.h"

namespace netling {

/// The weights of a narrow layer, or their gradients: [inputs][padded(units)], and the biases.
struct Narrow {
  static constexpr int most_inputs = 32;
  static constexpr int most_units = 2 * lanes;

  int inputs = 0;
  int units = 0;
  float* weights = nullptr;
  float* biases = nullptr;
};

// Matrices have room for whole vectors of rows.

/// sums = inputs × weights + biases
void narrow_forward(const Narrow& layer, int rows, const Strided& inputs, const Strided& sums);

/// ∂weights = inputsᵀ × ∂sums, and ∂biases.
void narrow_weight_gradient(const Narrow& gradients, int rows, const Strided& inputs,
                            const Strided& sum_gradient);

/// ∂inputs = ∂sums × weightsᵀ
void narrow_input_gradient(const Narrow& layer, int rows, const Strided& sum_gradient,
                           const Strided& input_gradient);

}  // namespace netling
