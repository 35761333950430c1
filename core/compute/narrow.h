#pragma once

// A dense layer's products when it is one tile wide. Such a layer takes tens of nanoseconds, less
// than choosing panels, pieces and tiles would, so each pass is one call with the kernel inlined.

#include "compute/matrix.h"

namespace netling {

/// The weights of a narrow layer, or their gradients: [inputs][padded(units)], and the biases.
struct Narrow {
  static constexpr int most_inputs = 32;
  static constexpr int most_units = 2 * lanes;

  int inputs = 0;
  int units = 0;
  int weights = 0;  ///< Offsets in a block.
  int biases = 0;
};

// Matrices have room for whole vectors of rows.

/// sums = inputs × weights + biases
void narrow_forward(const Narrow& layer, float* parameters, int rows, const Matrix& inputs,
                    const Matrix& sums);

/// ∂weights = inputsᵀ × ∂sums, and ∂biases.
void narrow_weight_gradient(const Narrow& layer, float* gradients, int rows, const Matrix& inputs,
                            const Matrix& sum_gradient);

/// ∂inputs = ∂sums × weightsᵀ
void narrow_input_gradient(const Narrow& layer, const float* parameters, int rows,
                           const Matrix& sum_gradient, const Matrix& input_gradient);

}  // namespace netling
