#pragma once

// The micro-kernel, on which every product rests.

#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <utility>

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

/// Calls `act` until it returns false, or `Times` times, with its code written out for each.
template <int Times, class Act>
[[gnu::always_inline]] inline bool repeat(const Act& act) {
  if constexpr (Times > 1) {
    if (!repeat<Times - 1>(act)) return false;
  }
  return act();
}

/// Sums of `Rows` rows and `Vecs` vectors, few enough to stay in registers.
template <int Rows, int Vecs, class Vector = simd::Vec>
using Tile = std::array<std::array<Vector, Vecs>, Rows>;

template <class Vector>
Vector result_of(Vector (*)(Vector, Vector, Vector));

/// The kind of vector that a multiply-add works on.
template <auto multiply_add>
using VectorOf = decltype(result_of(multiply_add));

/// The tile at the start of a matrix, which may be `from_zero`.
template <int Rows, int Vecs, class Vector = simd::Vec>
[[gnu::always_inline]] inline Tile<Rows, Vecs, Vector> load_tile(Strided start) {
  Tile<Rows, Vecs, Vector> sums{};
  if (start.data != nullptr) {
#pragma GCC unroll 10
    for (int row = 0; row < Rows; ++row) {
#pragma GCC unroll 10
      for (int vec = 0; vec < Vecs; ++vec)
        sums[row][vec] = simd::load<Vector>(start.row(row) + vec * simd::lanes_of<Vector>);
    }
  }
  return sums;
}

/// start + left × right, for one tile. Each step broadcasts one number from each row of the left
/// operand, so that operand can be laid out in any way: `left(row, step)` reads it. `right(step)`
/// is called first and points to a row, and `start` may be `from_zero`. Steps are numbers or places
/// in a list, and every sum runs in their order, whatever the tile. The loop holds `Copies` steps.
template <int Rows, int Vecs, int Copies = 1, auto multiply_add = simd::multiply_add, class Step,
          class Left, class Right>
[[gnu::always_inline]] inline auto sum_tile(Step step, Step end, Left left, Right right,
                                            Strided start) {
  using Vector = VectorOf<multiply_add>;
  constexpr int span = simd::lanes_of<Vector> / lanes;
  auto sums = load_tile<Rows, Vecs, Vector>(start);
  const auto take_step = [&]() __attribute__((always_inline)) {
    const auto factors = right(step);
#pragma GCC unroll 10
    for (int row = 0; row < Rows; ++row) {
      const auto value = simd::splat<Vector>(left(row, step));
#pragma GCC unroll 10
      for (int vec = 0; vec < Vecs; ++vec) {
        const auto factor = simd::load<Vector>(vector_at(factors, vec * span));
        sums[row][vec] = multiply_add(value, factor, sums[row][vec]);
      }
    }
    return ++step != end;
  };
  for (bool goes_on = step != end; goes_on;) goes_on = repeat<Copies>(take_step);
  return sums;
}

/// Writes a tile to the rows that `out(row)` points to.
template <int Rows, int Vecs, class Vector = simd::Vec, class Out>
[[gnu::always_inline]] inline void store_tile(const Tile<Rows, Vecs, Vector>& sums, Out out) {
#pragma GCC unroll 10
  for (int row = 0; row < Rows; ++row) {
#pragma GCC unroll 10
    for (int vec = 0; vec < Vecs; ++vec) {
      simd::store(out(row) + vec * simd::lanes_of<Vector>, sums[row][vec]);
    }
  }
}

/// out = start + left × right, for one tile.
template <int Rows, int Vecs, auto multiply_add = simd::multiply_add, class Left, class Right,
          class Out>
[[gnu::always_inline]] inline void multiply_tile(int steps, Left left, Right right, Strided start,
                                                 Out out) {
  store_tile<Rows, Vecs>(sum_tile<Rows, Vecs, 1, multiply_add>(0, steps, left, right, start), out);
}

/// Calls `use.operator()<N>()` with a `size` from 1 to `Most` as N, to choose a tile at run time.
template <int Most, class Use>
[[gnu::always_inline]] inline void with_constant(int size, Use use) {
  if constexpr (Most > 1) {
    if (size < Most) return with_constant<Most - 1>(size, use);
  }
  use.template operator()<Most>();
}

/// Calls `use.operator()<Rows>(first)` for tiles of at most `Most` rows that cover `count`.
template <int Most, class Use>
[[gnu::always_inline]] inline void each_row_tile(int count, Use use) {
  for (int first = 0, remaining = count; remaining > 0;) {
    // The last two tiles share their rows evenly, as a tile of one or two rows is slow.
    const int height = remaining <= Most      ? remaining
                       : remaining < 2 * Most ? (remaining + 1) / 2
                                              : Most;
    with_constant<Most>(height, [&]<int Rows>() { use.template operator()<Rows>(first); });
    first += height;
    remaining -= height;
  }
}

/// A matrix as an argument of a tile's product.
inline auto rows_of(Strided matrix) {
  return [matrix](int row) { return matrix.row(row); };
}

/// Goes through a list: the rows of a matrix that it names, and their values. Entries are read two
/// steps early. Loads that wait for their address clog the processor, and take a quarter longer.
class ListedRows {
 public:
  ListedRows(Nonzeros::List list, Strided matrix)
      : matrix_(matrix), next_(read(list.data())), later_(read(list.data() + 1)) {}

  /// For each entry in turn.
  float* row(const Nonzeros::Entry* entry) {
    static_assert(Nonzeros::look_ahead == 2);
    now_ = std::exchange(next_, std::exchange(later_, read(entry + 2)));
    return matrix_.row(std::bit_cast<Nonzeros::Entry>(now_).index);
  }

  /// The value that goes with the last row.
  [[nodiscard]] float value() const { return std::bit_cast<Nonzeros::Entry>(now_).value; }

 private:
  /// Loads are what a list's product waits for, so the index and the value come in one.
  static std::uint64_t read(const Nonzeros::Entry* entry) {
    auto both = std::bit_cast<std::uint64_t>(*entry);
    asm volatile("" : "+r"(both));  // or the compiler parts them, and reads each when it is used
    return both;
  }

  Strided matrix_;
  std::uint64_t now_ = 0;
  std::uint64_t next_;
  std::uint64_t later_;
};

/// start + Σ value × the row of `right` that it is listed with, on `Vecs` vectors. `lying(row)` is
/// a row as vector_at() reads it, if that is not in one piece.
template <int Vecs, class Lying = std::identity>
[[gnu::always_inline]] inline Tile<1, Vecs> sum_listed(Nonzeros::List list, Strided right,
                                                       Strided start, Lying lying = {}) {
  // Neighbouring rows are often listed together, and a load instruction that walks along them is a
  // tenth slower than one that jumps about, as if it set off a prefetcher. With 8 copies each
  // jumps.
  constexpr int copies = Vecs * lanes == Panels::full_width ? 8 : 1;
  ListedRows rows(list, right);
  return sum_tile<1, Vecs, copies>(
      list.data(), list.data() + list.size(),
      [&](int /*row*/, auto /*step*/) { return rows.value(); },
      [&](auto step) { return lying(rows.row(step)); }, start);
}

/// Writes four rows of `width` numbers as four columns of `out`. Those from `count` on are zeros.
[[gnu::always_inline]] inline void transpose_rows(const float* rows, int count, int width,
                                                  Strided out) {
  for (int column = 0; column < width; column += lanes) {
    const auto row = [&](int index) {
      return index < count ? simd::load(rows + index * width + column) : simd::Vec{};
    };
    const auto transposed = simd::transpose(simd::load(rows + column), row(1), row(2), row(3));
    for (int lane = 0; lane < lanes; ++lane) simd::store(out.row(column + lane), transposed[lane]);
  }
}

}  // namespace netling
