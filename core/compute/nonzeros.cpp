#include "compute/nonzeros.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "compute/simd.h"

namespace netling {
namespace {

constexpr int word_bits = 64;

/// One bit for each of up to 64 numbers: set where it is not zero.
std::uint64_t nonzero_bits(const float* numbers, int count) {
  const auto bits_at = [&](int at) {
    return std::uint64_t{simd::lane_bits(simd::load(numbers + at) != 0)} << at;
  };
  std::uint64_t bits = 0;
  if (count >= word_bits) {
#pragma GCC unroll 16
    for (int at = 0; at < word_bits; at += lanes) bits |= bits_at(at);
    return bits;
  }
  for (int at = 0; at < count; at += lanes) bits |= bits_at(at);
  return bits & ((std::uint64_t{1} << count) - 1);
}

}  // namespace

float density(Matrix matrix, int rows, int columns) {
  const int sampled = std::min(rows, 4);
  int count = 0;
  for (int sample = 0; sample < sampled; ++sample) {
    const float* numbers = matrix.row(rows / sampled * sample);
    for (int column = 0; column < columns; column += word_bits) {
      count += std::popcount(nonzero_bits(numbers + column, columns - column));
    }
  }
  return static_cast<float>(count) / static_cast<float>(sampled * columns);
}

void Nonzeros::reserve(int lists, int length) {
  // An odd number of cache lines for each list spreads them over the cache's sets.
  room_ = std::max(room_, (divide_up(length + look_ahead, 8) | 1) * 8);
  lengths_.resize(std::max(lengths_.size(), static_cast<std::size_t>(lists)));
  entries_.resize(lengths_.size() * room_);
}

void Nonzeros::list_rows(Matrix matrix, int rows, int columns, int first) {
  for (int row = 0; row < rows; ++row) {
    const float* numbers = matrix.row(row);
    Entry* const list = entries_.data() + (first + row) * room_;
    Entry* next = list;
    for (int column = 0; column < columns; column += word_bits) {
      for (auto bits = nonzero_bits(numbers + column, columns - column); bits != 0;
           bits &= bits - 1) {
        const int index = column + std::countr_zero(bits);
        *next++ = {index, numbers[index]};
      }
    }
    lengths_[first + row] = static_cast<int>(next - list);
  }
}

void Nonzeros::list_columns(Matrix matrix, int rows, int first, int end) {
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

}  // namespace netling
