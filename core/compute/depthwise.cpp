#include "compute/depthwise.h"

#include <algorithm>
#include <array>

#include "compute/kernel.h"

namespace netling {
namespace {

/// Each multiply-add loads a vector of its own, so 8 sums are enough to keep the loads busy.
constexpr int depthwise_rows = 4;

template <int Rows, int Vecs>
[[gnu::always_inline]] inline void depthwise_tile(const ByOffsets& left, const Product& product,
                                                  int first, int column) {
  std::array<const float*, Rows> rows;
  for (int row = 0; row < Rows; ++row) rows[row] = left.row(first + row) + column;
  Tile<Rows, Vecs> sums = load_tile<Rows, Vecs>(product.start_from(first, column));
  const Strided right = product.right.from(0, column);
  const int* const steps = left.steps;
  for (int step = 0, depth = product.depth; step < depth; ++step) {
#pragma GCC unroll 10
    for (int vec = 0; vec < Vecs; ++vec) {
      const simd::Vec factor = simd::load(vector_at(right.row(step), vec));
#pragma GCC unroll 10
      for (int row = 0; row < Rows; ++row) {
        const simd::Vec value = simd::load(vector_at(rows[row] + steps[step], vec));
        sums[row][vec] = simd::multiply_add(value, factor, sums[row][vec]);
      }
    }
  }
  store_tile<Rows, Vecs>(sums, rows_of(product.out.from(first, column)));
}

template <int Rows>
[[gnu::noinline]] void multiply_pixels(const ByOffsets left, const Product product, int first) {
  int column = 0;
  for (; column + 2 * lanes <= product.columns; column += 2 * lanes) {
    depthwise_tile<Rows, 2>(left, product, first, column);
  }
  if (column < product.columns) depthwise_tile<Rows, 1>(left, product, first, column);
}

template <int Vecs>
[[gnu::noinline]] void spread_pixel(const float* pixel, Strided right, const int* steps, int depth,
                                    float* patch) {
  std::array<simd::Vec, Vecs> values;
  for (int vec = 0; vec < Vecs; ++vec) values[vec] = simd::load(vector_at(pixel, vec));
  for (int step = 0; step < depth; ++step) {
    float* const sums = patch + steps[step];
#pragma GCC unroll 10
    for (int vec = 0; vec < Vecs; ++vec) {
      float* const to = sums + vec * lanes;
      const simd::Vec factor = simd::load(vector_at(right.row(step), vec));
      simd::store(to, simd::multiply_add(values[vec], factor, simd::load(to)));
    }
  }
}

}  // namespace

void multiply_depthwise(const ByOffsets& left, const Product& product) {
  for (int first = 0; first < product.rows; first += depthwise_rows) {
    with_constant<depthwise_rows>(std::min(depthwise_rows, product.rows - first),
                                  [&]<int Rows>() { multiply_pixels<Rows>(left, product, first); });
  }
}

void spread_depthwise(const Product& product, const int* rows, const int* steps, float* image) {
  with_constant<Panels::full_width / lanes>(product.columns / lanes, [&]<int Vecs>() {
    for (int row = 0; row < product.rows; ++row) {
      spread_pixel<Vecs>(product.out.row(row), product.right, steps, product.depth,
                         image + rows[row]);
    }
  });
}

}  // namespace netling
