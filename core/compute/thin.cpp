#include "compute/thin.h"

#include <algorithm>
#include <array>

#include "compute/kernel.h"

namespace netling {
namespace {

/// Up to four rows from `first` on. Past the last row it repeats that one, and stores nothing.
template <int Columns, class Left>
[[gnu::always_inline]] inline void dot_rows(const Left& left, const Product& product, int first) {
  const int count = std::min(lanes, product.rows - first);
  std::array<const float*, lanes> rows;
  for (int row = 0; row < lanes; ++row) rows[row] = left.row(first + std::min(row, count - 1));

  Tile<Columns, lanes> parts{};
  for (int step = 0; step < product.depth; step += lanes) {
#pragma GCC unroll 10
    for (int row = 0; row < lanes; ++row) {
      const simd::Vec values = simd::load(rows[row] + left.step(step));
#pragma GCC unroll 10
      for (int column = 0; column < Columns; ++column) {
        const simd::Vec factors = simd::load(product.right.row(column) + step);
        parts[column][row] = simd::multiply_add(values, factors, parts[column][row]);
      }
    }
  }

  const auto sums = [&](int column) {
    if (column >= Columns) return simd::Vec{};
    const auto& [a, b, c, d] = parts[column];
    return simd::sum_each(a, b, c, d);
  };
  const auto by_row = simd::transpose(sums(0), sums(1), sums(2), sums(3));
  const simd::Vec start = load_tile<1, 1>(product.start)[0][0];
#pragma GCC unroll 10
  for (int row = 0; row < lanes; ++row) {
    if (row < count) simd::store(product.out.row(first + row), start + by_row[row]);
  }
}

template <int Columns, class Left>
[[gnu::noinline]] void dot_all_rows(const Left left, const Product product) {
  for (int first = 0; first < product.rows; first += lanes) dot_rows<Columns>(left, product, first);
}

template <class Left>
void multiply_by_dots(const Left& left, const Product& product, int columns) {
  with_constant<most_thin_columns>(columns,
                                   [&]<int Columns>() { dot_all_rows<Columns>(left, product); });
}

}  // namespace

void multiply_thin(const ByRows& left, const Product& product, int columns) {
  multiply_by_dots(left, product, columns);
}

void multiply_thin(const ByOffsets& left, const Product& product, int columns) {
  multiply_by_dots(left, product, columns);
}

/// (left × right)ᵀ = rightᵀ × leftᵀ, which is wide.
void multiply_thin(const ByColumns& left, const Product& product, int columns) {
  constexpr int most_rows = 2 * Panels::full_width;
  alignas(64) std::array<float, most_thin_columns * most_rows> wide;
  alignas(64) std::array<float, most_rows * lanes> thin;
  for (int first = 0; first < product.rows; first += most_rows) {
    const int count = std::min(most_rows, product.rows - first);
    const int width = padded(count);
    multiply(ByColumns{product.right}, {columns,
                                        product.depth,
                                        width,
                                        left.matrix.from(0, first),
                                        from_zero,
                                        {wide.data(), width}});
    transpose_rows(wide.data(), columns, width, {thin.data(), lanes});
    for (int row = 0; row < count; ++row) {
      simd::store(product.out.row(first + row), simd::load(&thin[row * lanes]));
    }
  }
}

}  // namespace netling
