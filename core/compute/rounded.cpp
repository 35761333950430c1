#include "compute/rounded.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <limits>

#include "compute/kernel.h"

namespace netling {
namespace {

// A pair of 16-bit numbers takes the place of one float, so the layouts and the kernel are those of
// floats. Of each 8 numbers, the first four are paired with the last four.

/// 10 sums, 2 vectors of weights, 1 of inputs and 1 of products fill the registers of x86.
constexpr int pair_tile_rows = 5;
/// The inputs are rounded a block at a time, on the stack.
constexpr int most_block_rows = 60;
constexpr int most_block_pairs = 1 << 14;

/// Writes `count` numbers as pairs, and returns what 1 stands for.
[[gnu::always_inline]] inline float round_row(const float* numbers, int count, float* pairs) {
  std::array<simd::Vec, 2> squares{};
  for (int at = 0; at < count; at += 2 * lanes) {
    for (int half = 0; half < 2; ++half) {
      const simd::Vec some = simd::load(numbers + at + half * lanes);
      squares[half] = simd::multiply_add(some, some, squares[half]);
    }
  }
  // The small term covers squares that are too small for a float, and a row of zeros.
  const float length = std::sqrt(simd::sum(squares[0] + squares[1])) + 1e-15F;
  constexpr float rounded_length = 32760;
  const simd::Vec factor = simd::splat(rounded_length / length);
  // Adding 1.5 × 2²³ rounds a number, and leaves it in the low bits.
  const simd::Vec rounder = simd::all<0x1.8p23F>;
  const auto whole = [&](int at) {
    return std::bit_cast<simd::Bits>(simd::multiply_add(simd::load(numbers + at), factor, rounder));
  };
  for (int at = 0; at < count; at += 2 * lanes, pairs += lanes) {
    simd::store(pairs, std::bit_cast<simd::Vec>((whole(at) & 0xffff) | whole(at + lanes) << 16));
  }
  return length * (1 / rounded_length);
}

[[gnu::noinline]] void round_rows(Strided numbers, int rows, int count, Strided pairs,
                                  float* scales) {
  for (int row = 0; row < rows; ++row) {
    scales[row] = round_row(numbers.row(row), count, pairs.row(row));
  }
}

/// One panel's part of a block's product.
struct PairProduct {
  Strided inputs;
  const float* input_scales = nullptr;
  int depth = 0;
  int columns = 0;
  const float* weights = nullptr;  ///< [depth][columns]
  const float* weight_scales = nullptr;
  const float* biases = nullptr;
  Strided out;
};

template <int Rows>
[[gnu::noinline]] void multiply_pairs(const PairProduct& product, int first) {
  std::array<const float*, Rows> rows;
  for (int row = 0; row < Rows; ++row) rows[row] = product.inputs.row(first + row);
  const int columns = product.columns;
  for (int column = 0; column < columns; column += 2 * lanes) {
    const float* const weights = product.weights + column;
    Tile<Rows, 2> tile = sum_tile<Rows, 2, 1, simd::multiply_add_pairs>(
        0, product.depth, [&](int row, int step) { return rows[row][step]; },
        [&](int step) { return weights + step * columns; }, from_zero);
#pragma GCC unroll 10
    for (int vec = 0; vec < 2; ++vec) {
      const simd::Vec scale = simd::load(vector_at(product.weight_scales + column, vec));
      const simd::Vec bias = simd::load(vector_at(product.biases + column, vec));
#pragma GCC unroll 10
      for (int row = 0; row < Rows; ++row) {
        const auto sum =
            __builtin_convertvector(std::bit_cast<simd::Ints>(tile[row][vec]), simd::Vec);
        tile[row][vec] = simd::multiply_add(sum * product.input_scales[first + row], scale, bias);
      }
    }
    store_tile<Rows, 2>(tile, rows_of(product.out.from(first, column)));
  }
}

}  // namespace

bool RoundedLinear::is_faster() {
  // Even from within WebAssembly, x86 shows by the sign that it gives to a new NaN.
  const volatile float infinity = std::numeric_limits<float>::infinity();
  return std::signbit(infinity * 0);
}

bool RoundedLinear::takes(int inputs, int units) {
  return inputs % (2 * lanes) == 0 && units % (2 * lanes) == 0 &&
         inputs / 2 * pair_tile_rows <= most_block_pairs;
}

RoundedLinear::RoundedLinear(std::span<const float> weights, std::span<const float> biases)
    : panels_{static_cast<int>(weights.size() / biases.size() / 2),
              static_cast<int>(biases.size())},
      weights_(panels_.size()),
      scales_(biases.size()),
      biases_(biases.begin(), biases.end()) {
  const auto [depth, units] = panels_;
  assert(takes(2 * depth, units));
  Buffer pairs(static_cast<std::size_t>(lanes) * depth);
  for (int unit = 0; unit < units; unit += lanes) {
    for (int row = 0; row < lanes; ++row) {
      scales_[unit + row] = round_row(&weights[static_cast<std::size_t>(unit + row) * 2 * depth],
                                      2 * depth, &pairs[row * depth]);
    }
    transpose_rows(pairs.data(), lanes, depth,
                   {&weights_[panels_.index(0, unit)], panels_.step(unit)});
  }
}

void RoundedLinear::apply(ThreadPool& pool, Strided inputs, int rows, const Activation* activation,
                          Strided outputs) const {
  const int block_rows =
      std::min(most_block_rows, most_block_pairs / panels_.depth) / pair_tile_rows * pair_tile_rows;
  // Threads take rows. With too few of those they also share the panels, and each rounds the rows.
  constexpr int grain = pair_tile_rows;
  const int wanted = pool.threads() == 1 ? 1 : 2 * pool.threads() / divide_up(rows, grain);
  const int panels = panels_.count();
  const int parts = std::clamp(wanted, 1, panels);
  pool.run({parts, rows, grain, std::int64_t{rows + 2} * panels_.size()}, [&](Piece piece) {
    for (int first = piece.first; first < piece.end; first += block_rows) {
      apply_to_block(inputs.from(first), std::min(block_rows, piece.end - first),
                     panels * piece.part / parts, panels * (piece.part + 1) / parts, activation,
                     outputs.from(first));
    }
  });
}

void RoundedLinear::apply_to_block(Strided inputs, int rows, int first_panel, int end_panel,
                                   const Activation* activation, Strided outputs) const {
  alignas(64) std::array<float, most_block_pairs> pairs;
  std::array<float, most_block_rows> scales;
  const Strided rounded{pairs.data(), panels_.depth};
  round_rows(inputs, rows, 2 * panels_.depth, rounded, scales.data());
  for (int panel = first_panel; panel < end_panel; ++panel) {
    const int column = panel * Panels::full_width;
    const PairProduct product{rounded,
                              scales.data(),
                              panels_.depth,
                              panels_.width(panel),
                              &weights_[panels_.offset(panel)],
                              &scales_[column],
                              &biases_[column],
                              outputs.from(0, column)};
    each_row_tile<pair_tile_rows>(
        rows, [&]<int Rows>(int first) { multiply_pairs<Rows>(product, first); });
  }
  if (activation == nullptr) return;
  const int first = first_panel * Panels::full_width;
  const int end = std::min(end_panel * Panels::full_width, panels_.columns);
  activation->forward_in_place(outputs.from(0, first), rows, end - first);
}

}  // namespace netling
