#pragma once

// Products of weights with matrices of many rows, such as all the steps of a batch. They go block
// by block, so that both operands stay in the cache. Their sums have the order of any other
// product's.

#include "compute/matrix.h"
#include "compute/nonzeros.h"
#include "compute/product.h"
#include "compute/thread_pool.h"

namespace netling {

/// Weights in their panels.
struct Weights {
  float* numbers = nullptr;
  Panels panels;
};

/// The rows that such a product takes at once. It is a multiple of both heights of the register
/// tile.
inline constexpr int block_rows = 48;

/// out = start + left × weights, for `rows` rows. `start` is as in Product.
void multiply_tall(Strided left, int rows, Weights weights, Strided start, Strided out);

/// The panels of the transpose of weights that have these.
inline Panels transposed(Panels panels) { return {padded(panels.columns), panels.depth}; }
/// Writes the transpose of `weights` to `to`, and gives it.
Weights transpose_weights(ThreadPool& pool, Weights weights, float* to);

/// gradient = inputsᵀ × sums over `rows` rows. `bias_gradient`, unless null, is those rows' sum.
void sum_outer_products(ThreadPool& pool, Strided inputs, Strided sums, int rows, Weights gradient,
                        float* bias_gradient);

/// Works out only those entries of left × rightᵀ that `wanted` lists. A row of `out` has one number
/// for each entry, in whole vectors, and `start` is `out` or from_zero. `right` is
/// [columns][depth], and a panel wide.
void multiply_where_listed(const Nonzeros::Lists& wanted, Strided left, const Product& product);

}  // namespace netling
