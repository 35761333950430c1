#include "compute/nonzeros.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "compute/simd.h"

namespace netling {
namespace {

/// Calls `visit(vector, bits)` along a row, with a bit for each lane that is not zero.
template <class Visit>
[[gnu::always_inline]] inline void each_vector(const float* numbers, int columns, Visit visit) {
  const auto visit_lanes = [&](int column, std::uint32_t within) {
    const simd::Vec vector = simd::load(numbers + column);
    visit(vector, simd::lane_bits(vector != 0) & within);
  };
  const int whole = columns & -lanes;
#pragma GCC unroll 4
  for (int column = 0; column < whole; column += lanes) visit_lanes(column, ~0U);
  if (whole < columns) visit_lanes(whole, (1U << (columns - whole)) - 1);
}

}  // namespace

float density(Strided matrix, int rows, int columns) {
  const int sampled = std::min(rows, 4);
  int count = 0;
  for (int sample = 0; sample < sampled; ++sample) {
    each_vector(matrix.row(rows / sampled * sample), columns,
                [&](simd::Vec /*vector*/, std::uint32_t bits) { count += std::popcount(bits); });
  }
  return static_cast<float>(count) / static_cast<float>(sampled * columns);
}

void Nonzeros::reserve(int lists, int length) {
  // An odd number of cache lines for each list spreads them over the cache's sets.
  room_ = std::max(room_, (divide_up(length + std::max(look_ahead, lanes), 8) | 1) * 8);
  lengths_.resize(std::max(lengths_.size(), static_cast<std::size_t>(lists)));
  entries_.resize(lengths_.size() * room_);
}

void Nonzeros::list_rows(Strided matrix, int rows, int columns, int first) {
  for (int row = 0; row < rows; ++row) {
    Entry* const list = entries_.data() + (first + row) * room_;
    Entry* next = list;
    simd::Ints column{};
    // Four entries are written each time, and those of zeros overwritten, so that nothing branches.
    each_vector(matrix.row(row), columns, [&](simd::Vec vector, std::uint32_t bits) {
      const simd::Packed packed = simd::pack(vector, bits);
      const auto indexes = std::bit_cast<simd::Vec>(column + packed.lanes);
      const std::array pairs{__builtin_shufflevector(indexes, packed.values, 0, 4, 1, 5),
                             __builtin_shufflevector(indexes, packed.values, 2, 6, 3, 7)};
      std::memcpy(static_cast<void*>(next), pairs.data(), sizeof pairs);
      next += std::popcount(bits);
      column += lanes;
    });
    lengths_[first + row] = static_cast<int>(next - list);
  }
}

void Nonzeros::list_columns(Strided matrix, int rows, int first, int end) {
  for (int column = first; column < end; ++column) {
    list_by(column, [&](auto offer) {
      for (int row = 0; row < rows; ++row) offer(row, matrix.row(row)[column]);
    });
  }
}

void Nonzeros::list_columns(Lists by_rows, int rows, int columns) {
  Entry* const entries = entries_.data();
  int* const lengths = lengths_.data();
  const int room = room_;
  std::fill_n(lengths, columns, 0);
  for (int row = 0; row < rows; ++row) {
    for (const auto [column, value] : by_rows[row]) {
      entries[column * room + lengths[column]++] = {row, value};
    }
  }
}

void Nonzeros::prefetch(Lists lists, int count) {
  constexpr std::size_t line = 64 / sizeof(Entry);
  for (int index = 0; index < count; ++index) {
    const List list = lists[index];
    // Wasm has no instruction for it, so these are loads.
    for (std::size_t at = 0; at < list.size(); at += line) asm volatile("" : : "r"(list[at].index));
  }
}

void Nonzeros::values_of(List list, float* values) {
  for (std::size_t at = 0; at < list.size(); at += lanes) {
    std::array<simd::Vec, 2> pairs;
    std::memcpy(pairs.data(), list.data() + at, sizeof pairs);
    simd::store(values + at, __builtin_shufflevector(pairs[0], pairs[1], 1, 3, 5, 7));
  }
}

void Nonzeros::list_with_values(int list, List like, const float* values) {
  Entry* const to = entries_.data() + list * room_;
  for (std::size_t at = 0; at < like.size(); at += lanes) {
    std::array<simd::Vec, 2> pairs;
    std::memcpy(pairs.data(), like.data() + at, sizeof pairs);
    const simd::Vec indexes = __builtin_shufflevector(pairs[0], pairs[1], 0, 2, 4, 6);
    const simd::Vec four = simd::load(values + at);
    pairs = {__builtin_shufflevector(indexes, four, 0, 4, 1, 5),
             __builtin_shufflevector(indexes, four, 2, 6, 3, 7)};
    std::memcpy(static_cast<void*>(to + at), pairs.data(), sizeof pairs);
  }
  lengths_[list] = static_cast<int>(like.size());
}

}  // namespace netling
