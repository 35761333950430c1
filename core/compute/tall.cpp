#include "compute/tall.h"

#include <algorithm>
#include <array>

#include "compute/kernel.h"
#include "compute/product.h"

namespace netling {
namespace {

using simd::Vec;

/// A panel's part of a block is then 16 KB, which stays in the L1 cache.
constexpr int block_depth = 128;

/// Four entries at a time. Those past a list's end are stale, but name rows that exist.
template <int Vecs>
[[gnu::noinline]] void dot_rows(const Nonzeros::Lists wanted, Strided left, const Product product) {
  for (int row = 0; row < product.rows; ++row) {
    std::array<Vec, Vecs> factors;
#pragma GCC unroll 8
    for (int vec = 0; vec < Vecs; ++vec) factors[vec] = simd::load(left.row(row) + vec * lanes);
    const Nonzeros::List list = wanted[row];
    const bool adds = product.start.data != nullptr;
    float* to = product.out.row(row);
    const Nonzeros::Entry* const end = list.data() + list.size();
    for (const Nonzeros::Entry* entry = list.data(); entry < end; entry += lanes, to += lanes) {
      const auto dot = [&](int at) __attribute__((always_inline)) {
        const float* const from = product.right.row(entry[at].index);
        Vec sums = factors[0] * simd::load(from);
#pragma GCC unroll 8
        for (int vec = 1; vec < Vecs; ++vec) {
          sums = simd::multiply_add(factors[vec], simd::load(from + vec * lanes), sums);
          simd::settle(sums);
        }
        return sums;
      };
      const Vec dots = simd::sum_each(dot(0), dot(1), dot(2), dot(3));
      simd::store(to, adds ? simd::load(to) + dots : dots);
    }
  }
}

/// sum_outer_products() for the inputs of one piece and the panels of another.
void sum_some_products(Strided inputs, Strided sums, int rows, Weights gradient,
                       float* bias_gradient, Piece of_inputs, Piece of_panels) {
  for (int row = 0; row < rows; row += block_depth) {
    const int count = std::min(block_depth, rows - row);
    for (int panel = of_panels.first; panel < of_panels.end; ++panel) {
      const int column = panel * Panels::full_width;
      const int width = gradient.panels.width(panel);
      const Strided out = gradient.panels.matrix(gradient.numbers, panel).from(of_inputs.first);
      multiply(ByColumns{inputs.from(row, of_inputs.first)},
               {of_inputs.count(), count, width, sums.from(row, column), row > 0 ? out : from_zero,
                out});
      if (bias_gradient == nullptr || of_inputs.first > 0) continue;
      float* const biases = bias_gradient + column;
      sum_rows(sums.from(row, column), count, width, row > 0 ? biases : nullptr, biases);
    }
  }
}

}  // namespace

void multiply_tall(Strided left, int rows, Weights weights, Strided start, Strided out) {
  const Panels panels = weights.panels;
  for (int row = 0; row < rows; row += block_rows) {
    for (int step = 0; step < panels.depth; step += block_depth) {
      for (int panel = 0; panel < panels.count(); ++panel) {
        const int column = panel * Panels::full_width;
        const Strided before = step > 0 ? out : start;
        multiply(ByRows{left.from(row, step)},
                 {.rows = std::min(block_rows, rows - row),
                  .depth = std::min(block_depth, panels.depth - step),
                  .columns = panels.width(panel),
                  .right = panels.matrix(weights.numbers, panel).from(step),
                  .start = before.data != nullptr ? before.from(row, column) : from_zero,
                  .out = out.from(row, column)});
      }
    }
  }
}

Weights transpose_weights(ThreadPool& pool, Weights weights, float* to) {
  const Panels panels = transposed(weights.panels);
  pool.run({panels.count(), 1, 1, std::int64_t{8} * panels.size()}, [&](Piece piece) {
    transpose(weights.numbers, weights.panels, piece.part * Panels::full_width,
              panels.width(piece.part), to + panels.offset(piece.part));
  });
  return {to, panels};
}

void sum_outer_products(ThreadPool& pool, Strided inputs, Strided sums, int rows, Weights gradient,
                        float* bias_gradient) {
  // Threads share out the longer side, in a few large pieces, as each reads all of the shorter one.
  const Panels panels = gradient.panels;
  const bool by_input = panels.depth >= panels.columns;
  const Piece all_inputs{.end = panels.depth};
  const Piece all_panels{.end = panels.count()};
  const int count = by_input ? panels.depth : panels.count();
  pool.run({1, count, divide_up(count, pool.threads()), std::int64_t{rows} * panels.size()},
           [&](Piece piece) {
             sum_some_products(inputs, sums, rows, gradient, bias_gradient,
                               by_input ? piece : all_inputs, by_input ? all_panels : piece);
           });
}

void multiply_where_listed(const Nonzeros::Lists& wanted, Strided left, const Product& product) {
  with_constant<Panels::full_width / lanes>(
      product.depth / lanes, [&]<int Vecs>() { dot_rows<Vecs>(wanted, left, product); });
}

}  // namespace netling
