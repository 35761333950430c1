#pragma once

#include "compute/maths.h"
#include "compute/matrix.h"

namespace netling {

/// Four rows of a matrix, read and written a column at a time with one row in each lane. Work
/// along a row then needs no sums across lanes, and a single output still fills the vector.
struct RowLanes {
  Strided matrix;

  [[nodiscard]] simd::Vec get(int column) const {
    return simd::Vec{matrix.row(0)[column], matrix.row(1)[column], matrix.row(2)[column],
                     matrix.row(3)[column]};
  }

  void set(int column, simd::Vec values) const {
    for (int lane = 0; lane < lanes; ++lane) matrix.row(lane)[column] = values[lane];
  }

  [[nodiscard]] simd::Vec largest(int columns) const {
    simd::Vec most = get(0);
    for (int column = 1; column < columns; ++column) most = simd::max(most, get(column));
    return most;
  }
};

/// Writes e^(sums − shift) to `powers`, and returns each row's total: the first half of a softmax.
inline simd::Vec exponentiate(RowLanes sums, simd::Vec shift, RowLanes powers, int columns) {
  simd::Vec total{};
  for (int column = 0; column < columns; ++column) {
    const simd::Vec power = simd::exp(sums.get(column) - shift);
    powers.set(column, power);
    total += power;
  }
  return total;
}

}  // namespace netling
