#pragma once

// Products of weights with matrices of many rows, such as all the steps of a batch. They go block
// by block, so that both operands stay in the cache. Their sums have the order of any other
// product's.

#include "compute/matrix.h"

namespace netling {

/// Weights in their panels.
struct Weights {
  float* numbers = nullptr;
  Panels panels;
};

/// out = start + left × weights, for `rows` rows. `start` is as in Product.
void multiply_tall(Strided left, int rows, Weights weights, Strided start, Strided out);

/// The panels of the transpose of weights that have these.
inline Panels transposed(Panels panels) { return {padded(panels.columns), panels.depth}; }
/// Writes one panel of the transpose of `weights` into `to`, which has room for all of them.
void transpose_panel(Weights weights, int panel, float* to);

/// gradient = inputsᵀ × sums over `rows` rows, for the inputs `first` to `end` of one panel.
void sum_outer_products(Strided inputs, Strided sums, int rows, Weights gradient, int panel,
                        int first, int end);

}  // namespace netling
