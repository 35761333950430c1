#pragma once

// Products with so few columns that most lanes of the usual kernel would hold padding. Here the
// lanes run along the left operand instead.

#include "compute/product.h"

namespace netling {

inline constexpr int most_thin_columns = 2;

/// Each sum is a dot product, which is added up in four parts. `product.right` is transposed, with
/// a row for each of `columns`, and zeros up to `product.depth`, which is whole vectors. Each four
/// steps of `left` lie side by side. The output is one vector wide.
void multiply_thin(const ByRows& left, const Product& product, int columns);
void multiply_thin(const ByOffsets& left, const Product& product, int columns);

/// Gives the bits of multiply(), where the output is one vector wide, only `columns` of it count,
/// and the sums start at 0. It reads `left` up to a whole vector of rows.
void multiply_thin(const ByColumns& left, const Product& product, int columns);

}  // namespace netling
