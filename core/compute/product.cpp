#include "compute/product.h"

#include <array>

#include "common/lean.h"
#include "compute/kernel.h"
#include "compute/simd.h"

namespace netling {
namespace {

/// `Rows` rows of a product from `first` on. It is not inlined, because browsers swap in optimised
/// code only between calls.
template <int Rows, class Left>
[[gnu::noinline]] void multiply_rows(const Left& operand, const Product& product, int first) {
  const Left left = operand;
  std::array<const float*, Rows> rows;
  for (int row = 0; row < Rows; ++row) rows[row] = left.row(first + row);

  int column = 0;
  const auto tiles =
      [&]<int Vecs, auto multiply_add = simd::multiply_add>() __attribute__((always_inline)) {
        constexpr int width = Vecs * simd::lanes_of<VectorOf<multiply_add>>;
        for (; column + width <= product.columns; column += width) {
          multiply_tile<Rows, Vecs, multiply_add>(
              product.depth, [&](int row, int step) { return rows[row][left.step(step)]; },
              rows_of(product.right.from(0, column)), product.start_from(first, column),
              rows_of(product.out.from(first, column)));
        }
      };
  if constexpr (simd::lanes_of<simd::Wide> > lanes) {
    tiles.template operator()<2, simd::multiply_add_wide>();
    tiles.template operator()<1, simd::multiply_add_wide>();
  }
  // Few rows need wider tiles to keep 8 sums in flight.
  if constexpr (Rows == 1) tiles.template operator()<8>();
  if constexpr (Rows <= 2) tiles.template operator()<4>();
  tiles.template operator()<2>();
  tiles.template operator()<1>();
}

template <class Left>
void multiply_dense(const Left& left, const Product& product) {
  each_row_tile<simd::tile_rows>(
      product.rows, [&]<int Rows>(int first) { multiply_rows<Rows>(left, product, first); });
}

/// A panel of `Vecs` vectors times lists of non-zeros.
template <int Vecs>
[[gnu::noinline]] void multiply_lists(const Nonzeros::Lists left, const Product product) {
  for (int row = 0; row < product.rows; ++row) {
    store_tile<1, Vecs>(sum_listed<Vecs>(left[row], product.right, product.start_from(row, 0)),
                        rows_of(product.out.from(row)));
  }
}

}  // namespace

int dense_lanes() { return simd::lanes_of<simd::Wide>; }

void multiply(const ByRows& left, const Product& product) { multiply_dense(left, product); }
void multiply(const ByColumns& left, const Product& product) { multiply_dense(left, product); }
void multiply(const ByOffsets& left, const Product& product) { multiply_dense(left, product); }

void multiply(const Nonzeros::Lists& left, const Product& product) {
  leave_to_full_binary();
  with_constant<Panels::full_width / lanes>(
      product.columns / lanes, [&]<int Vecs>() { multiply_lists<Vecs>(left, product); });
}

void transpose(const float* weights, Panels panels, int first, int width, float* out) {
  for (int panel = 0; panel < panels.count(); ++panel) {
    const int stride = panels.width(panel);
    for (int row = 0; row < width; row += lanes) {
      transpose_rows(weights + panels.offset(panel) + (first + row) * stride,
                     panels.depth - first - row, stride,
                     {out + panel * Panels::full_width * width + row, width});
    }
  }
}

void sum_rows(Strided matrix, int rows, int columns, float* start, float* sums) {
  int column = 0;
  const auto tiles = [&]<int Vecs>() __attribute__((always_inline)) {
    for (; column + Vecs * lanes <= columns; column += Vecs * lanes) {
      multiply_tile<1, Vecs>(
          rows, [](int /*row*/, int /*step*/) { return 1.0F; }, rows_of(matrix.from(0, column)),
          start != nullptr ? Strided{start + column} : from_zero, rows_of({sums + column}));
    }
  };
  tiles.template operator()<8>();
  tiles.template operator()<2>();
  tiles.template operator()<1>();
}

}  // namespace netling
