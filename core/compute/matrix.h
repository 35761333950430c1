#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <new>
#include <vector>

namespace netling {

/// Floats in one SIMD vector. Rows are padded to whole vectors, so that no loop has a tail.
inline constexpr int lanes = 4;

constexpr int divide_up(int count, int size) { return (count + size - 1) / size; }
constexpr int padded(int count) { return (count + lanes - 1) & -lanes; }

/// The stride for rows of `size` floats. Long rows take an odd number of cache lines, so that a
/// column of them spreads over the cache's sets.
constexpr int spread_stride(int size) {
  constexpr int line = 16;
  return padded(size) < 7 * line ? padded(size) : (divide_up(size, line) | 1) * line;
}

/// Rows of floats, `stride` apart: what a kernel takes, beside the counts that it loops over.
struct Strided {
  float* data = nullptr;
  int stride = 0;

  [[nodiscard]] float* row(int index) const {
    return data + static_cast<std::ptrdiff_t>(index) * stride;
  }
  /// The part that starts at this row and column.
  [[nodiscard]] Strided from(int first_row, int first_column = 0) const {
    return {row(first_row) + first_column, stride};
  }
};

/// Rows of floats that know their extents, which debug builds assert. It owns nothing.
struct Matrix {
  float* data = nullptr;
  int stride = 0;
  int rows = 0;
  int columns = 0;  ///< With their padding.

  [[nodiscard]] bool empty() const { return data == nullptr; }

  [[nodiscard]] float* row(int index) const { return block(index, 1, 0, columns).data; }
  [[nodiscard]] float& at(int row, int column) const { return *block(row, 1, column, 1).data; }

  /// For a kernel that is to work on `height` rows and `width` columns, from these on.
  [[nodiscard]] Strided block(int first_row, [[maybe_unused]] int height, int first_column,
                              [[maybe_unused]] int width) const {
    assert(first_row >= 0 && height >= 0 && first_row + height <= rows);
    assert(first_column >= 0 && width >= 0 && first_column + width <= columns);
    return Strided{data, stride}.from(first_row, first_column);
  }
  /// The same for whole rows.
  [[nodiscard]] Strided block(int first_row, int height) const {
    return block(first_row, height, 0, columns);
  }
  [[nodiscard]] Strided top(int height) const { return block(0, height); }
};

/// As the start of a product: its sums begin at 0.
inline constexpr Strided from_zero{};

/// The layout of weights, [depth][columns], as panels of 32 columns that are each contiguous. A
/// product streams through one panel at a time, and a thread keeps to the same panels. 32 columns
/// are the 8 vectors that hide the latency of a multiply-add when there is only one row.
struct Panels {
  static constexpr int full_width = 32;

  int depth = 0;
  int columns = 0;

  [[nodiscard]] int count() const { return divide_up(columns, full_width); }
  [[nodiscard]] int size() const { return depth * padded(columns); }
  [[nodiscard]] int width(int panel) const {
    return std::min(full_width, padded(columns) - panel * full_width);
  }
  [[nodiscard]] int offset(int panel) const { return panel * full_width * depth; }
  [[nodiscard]] int index(int row, int column) const {
    const int panel = column / full_width;
    return offset(panel) + row * width(panel) + column % full_width;
  }
  /// From one number of a column to its next.
  [[nodiscard]] int step(int column) const { return width(column / full_width); }
  [[nodiscard]] Strided matrix(float* weights, int panel) const {
    return {weights + offset(panel), width(panel)};
  }
};

/// Starts each block on a cache line, so that panels do not straddle lines and threads share none.
template <class Item>
struct LineAllocator {
  using value_type = Item;
  static constexpr std::align_val_t line{64};

  Item* allocate(std::size_t count) {
    return static_cast<Item*>(::operator new(count * sizeof(Item), line));
  }
  void deallocate(Item* items, std::size_t /*count*/) { ::operator delete(items, line); }
  bool operator==(const LineAllocator&) const = default;
};

using Buffer = std::vector<float, LineAllocator<float>>;

/// A buffer as rows of `columns` floats, with no gaps between them.
inline Matrix as_matrix(Buffer& buffer, int columns) {
  return {buffer.data(), columns, static_cast<int>(buffer.size()) / columns, columns};
}

}  // namespace netling
