#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "data/bags.h"

namespace netling {

/// The index of one row of a data set.
using Row = std::uint32_t;

/// The shape of one example: a list of `channels` numbers, or an image stored pixel by pixel
/// (height, width, channels).
struct Shape {
  int height = 1;
  int width = 1;
  int channels = 0;
  bool is_image = false;

  static Shape flat(int size) { return {1, 1, size, false}; }
  static Shape image(int height, int width, int channels) {
    return {height, width, channels, true};
  }

  [[nodiscard]] int pixels() const { return height * width; }
  [[nodiscard]] int size() const { return pixels() * channels; }
  bool operator==(const Shape&) const = default;
};

/// Encoded rows, ready for a network. It owns nothing; a split is a list of rows into it.
struct Examples {
  Shape shape;
  std::size_t count = 0;

  // The inputs, [count][shape.size()], are in one of these two.
  std::span<const float> values{};        ///< All finite.
  std::span<const std::uint8_t> bytes{};  ///< Whole numbers from 0 to 255.
  /// If set, [count]: what each row's numbers are multiplied by as they enter the network.
  std::span<const float> factors{};

  /// If set, `values` is packed, [count][widths.size()]. A number of width 1 is an input. A wider
  /// one says which of that many one-hot inputs is 1, from 0, or is −1 for none.
  std::span<const std::int32_t> widths{};

  /// The inputs that are indices, in the order of Inputs::bags.
  std::span<const Bags> bags{};

  // The answers are in one of these two, or in neither when only predicting.
  std::span<const std::int32_t> classes{};  ///< [count]. With one output, class 1 is "on".
  std::span<const float> targets{};         ///< [count][outputs of the network].

  /// One number of `values` or `bytes`, before its row's factor.
  [[nodiscard]] float operator[](std::size_t index) const {
    return bytes.empty() ? values[index] : static_cast<float>(bytes[index]);
  }

  /// Writes the shape.size() inputs of one row of `values`.
  void unpack(Row row, float* inputs) const {
    const auto size = static_cast<std::size_t>(shape.size());
    if (widths.empty()) {
      std::copy_n(values.data() + row * size, size, inputs);
      return;
    }
    std::fill_n(inputs, size, 0.0F);
    const float* number = values.data() + row * widths.size();
    for (const std::int32_t width : widths) {
      if (width == 1) {
        *inputs = *number;
      } else if (*number >= 0) {
        inputs[static_cast<int>(*number)] = 1;
      }
      ++number;
      inputs += width;
    }
  }
};

}  // namespace netling
