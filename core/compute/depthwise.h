#pragma once

// Products in which each channel keeps to itself. Number (row, step) of the left operand is a whole
// pixel here, of which each column of the product takes its own channel.

#include "compute/product.h"

namespace netling {

/// out[row][column] = start + Σ left(row, step)[column] × right[step][column]
void multiply_depthwise(const ByOffsets& left, const Product& product);

/// Its reverse: image[rows[row] + steps[step] + column] += out[row][column] × right[step][column].
/// It only reads `product.out`.
void spread_depthwise(const Product& product, const int* rows, const int* steps, float* image);

}  // namespace netling
