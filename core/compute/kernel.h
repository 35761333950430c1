#pragma once

// The micro-kernel, on which every product rests.

#include <array>

#include "compute/matrix.h"
#include "compute/nonzeros.h"
#include "compute/simd.h"

namespace netling {

/// A row of the right operand that lies in runs of `Length` vectors, `stride` apart.
template <int Length>
struct Runs {
  float* data = nullptr;
  int stride = 0;
};

inline const float* vector_at(const float* row, int vec) { return row + vec * lanes; }
template <int Length>
float* vector_at(Runs<Length> row, int vec) {
  return row.data + vec / Length * row.stride + vec % Length * lanes;
}

/// out = start + left × right, for one tile of `Rows` rows and `Vecs` vectors that stays in
/// registers. Each step broadcasts one number from each row of the left operand, so that operand
/// can be laid out in any way: `left(row, step)` reads it. `right(step)` and `out(row)` point
/// to rows, and `start` may be `from_zero`. Every sum runs in the order of the steps, whatever the
/// tile.
template <int Rows, int Vecs, class Left, class Right, class Out>
[[gnu::always_inline]] inline void multiply_tile(int steps, Left left, Right right, Matrix start,
                                                 Out out) {
  std::array<std::array<simd::Vec, Vecs>, Rows> sums{};
  if (start.data != nullptr) {
#pragma GCC unroll 10
    for (int row = 0; row < Rows; ++row) {
#pragma GCC unroll 10
      for (int vec = 0; vec < Vecs; ++vec)
        sums[row][vec] = simd::load(start.row(row) + vec * lanes);
    }
  }
  for (int step = 0; step < steps; ++step) {
    const auto factors = right(step);
#pragma GCC unroll 10
    for (int row = 0; row < Rows; ++row) {
      const simd::Vec value = simd::splat(left(row, step));
#pragma GCC unroll 10
      for (int vec = 0; vec < Vecs; ++vec) {
        sums[row][vec] =
            simd::multiply_add(value, simd::load(vector_at(factors, vec)), sums[row][vec]);
      }
    }
  }
#pragma GCC unroll 10
  for (int row = 0; row < Rows; ++row) {
#pragma GCC unroll 10
    for (int vec = 0; vec < Vecs; ++vec) simd::store(out(row) + vec * lanes, sums[row][vec]);
  }
}

/// Calls `use.operator()<N>()` with a `size` from 1 to `Most` as N, to choose a tile at run time.
template <int Most, class Use>
[[gnu::always_inline]] inline void with_constant(int size, Use use) {
  if constexpr (Most > 1) {
    if (size < Most) return with_constant<Most - 1>(size, use);
  }
  use.template operator()<Most>();
}

/// A matrix as an argument of multiply_tile.
inline auto rows_of(Matrix matrix) {
  return [matrix](int row) { return matrix.row(row); };
}

/// The rows of a matrix that a list names, as the `right` of multiply_tile. Each address is found
/// some steps early. Loads that wait for theirs clog the processor, and take a quarter longer.
class ListedRows {
 public:
  ListedRows(const Nonzeros::Entry* list, Matrix matrix) : list_(list), matrix_(matrix) {
    for (int step = 0; step < ahead; ++step) next_[step] = find(step);
  }

  /// For each step in turn.
  float* operator()(int step) {
    float* const row = next_[0];
    for (int at = 1; at < ahead; ++at) next_[at - 1] = next_[at];
    next_.back() = find(step + ahead);
    return row;
  }

 private:
  static constexpr int ahead = Nonzeros::look_ahead;

  [[nodiscard]] float* find(int step) const {
    float* row = matrix_.row(list_[step].index);
    asm volatile("" : "+r"(row));  // or the compiler moves this back to where the row is used
    return row;
  }

  const Nonzeros::Entry* list_;
  Matrix matrix_;
  std::array<float*, ahead> next_{};
};

/// Writes four rows of `width` numbers as four columns of `out`. Those from `count` on are zeros.
[[gnu::always_inline]] inline void transpose_rows(const float* rows, int count, int width,
                                                  Matrix out) {
  for (int column = 0; column < width; column += lanes) {
    const auto row = [&](int index) {
      return index < count ? simd::load(rows + index * width + column) : simd::Vec{};
    };
    const auto turned = simd::transpose(simd::load(rows + column), row(1), row(2), row(3));
    for (int lane = 0; lane < lanes; ++lane) simd::store(out.row(column + lane), turned[lane]);
  }
}

}  // namespace netling
