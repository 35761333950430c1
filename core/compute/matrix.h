#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <vector>

namespace netling {

/// Floats in one SIMD vector. Rows are padded to whole vectors, so that no loop has a tail.
inline constexpr int lanes = 4;

constexpr int divide_up(int count, int size) { return (count + size - 1) / size; }
constexpr int padded(int count) { return (count + lanes - 1) & -lanes; }

/// Rows of floats, `stride` apart. It owns nothing, and its user knows its size.
struct Matrix {
  float* data = nullptr;
  int stride = 0;

  [[nodiscard]] float* row(int index) const {
    return data + static_cast<std::ptrdiff_t>(index) * stride;
  }
  /// The part that starts at this row and column.
  [[nodiscard]] Matrix from(int first_row, int first_column = 0) const {
    return {row(first_row) + first_column, stride};
  }
};

/// As the start of a product: its sums begin at 0.
inline constexpr Matrix from_zero{};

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
  [[nodiscard]] Matrix matrix(float* weights, int panel) const {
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

}  // namespace netling
