#include "compute/distances.h"

#include <limits>

#include "compute/kernel.h"

namespace netling {
namespace {

float squared_distance(std::span<const float> point, const float* other) {
  constexpr std::size_t width = sizeof(simd::Vec) / sizeof(float);
  simd::Vec sums{};
  std::size_t at = 0;
  for (; at + width <= point.size(); at += width) {
    const simd::Vec difference = simd::load(&point[at]) - simd::load(other + at);
    sums += difference * difference;
  }
  float sum = sums[0] + sums[1] + sums[2] + sums[3];
  for (; at < point.size(); ++at) sum += (point[at] - other[at]) * (point[at] - other[at]);
  return sum;
}

simd::Vec add_squared_difference(simd::Vec a, simd::Vec b, simd::Vec sum) {
  return simd::multiply_add(a - b, a - b, sum);
}

template <int Rows>
[[gnu::noinline]] void sum_row_differences(Strided left, const Product& product, int first) {
  int column = 0;
  const auto tiles = [&]<int Vecs>() __attribute__((always_inline)) {
    for (; column + Vecs * lanes <= product.columns; column += Vecs * lanes) {
      multiply_tile<Rows, Vecs, add_squared_difference>(
          product.depth, [&](int row, int step) { return left.row(first + row)[step]; },
          rows_of(product.right.from(0, column)), product.start_from(first, column),
          rows_of(product.out.from(first, column)));
    }
  };
  tiles.template operator()<2>();
  tiles.template operator()<1>();
}

}  // namespace

void sum_squared_differences(Strided left, const Product& product) {
  // The differences take registers, which leaves room for four rows.
  each_row_tile<4>(product.rows,
                   [&]<int Rows>(int first) { sum_row_differences<Rows>(left, product, first); });
}

Nearest find_nearest(std::span<const float> point, std::span<const float> centres) {
  Nearest nearest{0, std::numeric_limits<float>::infinity()};
  for (std::size_t index = 0; index < centres.size() / point.size(); ++index) {
    const float distance = squared_distance(point, &centres[index * point.size()]);
    if (distance < nearest.distance) nearest = {index, distance};
  }
  return nearest;
}

}  // namespace netling
