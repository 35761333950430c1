#pragma once

#include "compute/matrix.h"

namespace netling {

/// What a loss works on. Everything has room for padded(rows) rows.
struct LossInput {
  int rows = 0;
  int columns = 0;
  Strided outputs;                 ///< [rows][columns]; the sums, for the last three.
  Strided gradient;                ///< [rows][columns]: receives ∂loss/∂outputs.
  Strided targets;                 ///< [columns][rows]
  const float* weights = nullptr;  ///< [rows], and 0 past the last.
  float delta = 0;                 ///< Where the Huber loss turns from square to straight.
};

// Each returns Σ weight × loss over the rows and columns. With e = output − target:

/// e²
float squared_error(const LossInput& input);
/// |e|
float absolute_error(const LossInput& input);
/// e² / 2 up to |e| = delta, and delta × (|e| − delta / 2) beyond.
float huber(const LossInput& input);
/// −t log σ(sum) − (1 − t) log(1 − σ(sum)), in a form that cannot overflow.
float binary_cross_entropy(const LossInput& input);
/// m − t − t log(m / t), where m is e to the sum: half the Poisson deviance. Where t is not above 0
/// its logarithm counts as 0, so a negative answer in a test file still has a finite loss.
float poisson(const LossInput& input);
/// −t log softmax(sums), in a form that cannot overflow.
float cross_entropy(const LossInput& input);

}  // namespace netling
