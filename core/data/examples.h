#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "data/bags.h"

namespace netling {

/// The index of one row of a data set.
using Row = std::uint32_t;

/// The shape of one example: a list of `channels` numbers, an image stored pixel by pixel (height,
/// width, channels), or a sequence of up to `steps` lists.
struct Shape {
  int height = 1;
  int width = 1;
  int channels = 0;
  bool is_image = false;
  int steps = 0;

  static Shape flat(int size) { return {1, 1, size, false}; }
  static Shape image(int height, int width, int channels) {
    return {height, width, channels, true};
  }
  static Shape sequence(int steps, int features) { return {1, 1, features, false, steps}; }

  [[nodiscard]] bool is_sequence() const { return steps > 0; }
  [[nodiscard]] int pixels() const { return height * width; }
  /// The most rows that one example takes in a matrix: one for each step.
  [[nodiscard]] int rows() const { return std::max(steps, 1); }
  [[nodiscard]] int size() const { return rows() * pixels() * channels; }
  /// A list of `size` numbers or, if this is a sequence, such a list at each of its steps.
  [[nodiscard]] Shape with_units(int size) const { return {1, 1, size, false, steps}; }
  /// As PyTorch has it: [units], [channels, height, width] or [steps, features].
  [[nodiscard]] std::vector<int> sizes() const {
    if (is_image) return {channels, height, width};
    return is_sequence() ? std::vector{steps, channels} : std::vector{channels};
  }
  bool operator==(const Shape&) const = default;
};

class Windows;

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
  bool rebuilds = false;  ///< In place of either: each row's answer is its own inputs.

  // For sequences, whose inputs are [count][steps][features].
  std::span<const std::uint16_t> tokens{};  ///< If set, it holds them, in place of `values`.
  /// If set, [count]: how many steps each row has. One that has none is given one step of zeros.
  std::span<const std::int32_t> lengths{};
  /// If set, [count]: the step at which each row begins. Rows may then lie anywhere, and overlap.
  std::span<const std::uint32_t> starts{};

  /// If set, the rows are windows of a text, and the answer at each step is the next character.
  const Windows* windows = nullptr;
  float turn = 0;  ///< As Windows::text() takes it.

  [[nodiscard]] bool has_answers() const {
    return !classes.empty() || !targets.empty() || rebuilds;
  }
  [[nodiscard]] int length(Row row) const { return lengths.empty() ? shape.steps : lengths[row]; }
  [[nodiscard]] std::size_t start(Row row) const {
    return starts.empty() ? std::size_t{row} * shape.steps : starts[row];
  }

  /// One number of `values` or `bytes`, before its row's factor.
  [[nodiscard]] float operator[](std::size_t index) const {
    return bytes.empty() ? values[index] : static_cast<float>(bytes[index]);
  }

  /// Writes the shape.size() inputs of one row of `values` or `tokens`, and 0 past its last step.
  void unpack(Row row, float* inputs) const {
    const auto size = static_cast<std::size_t>(shape.size());
    if (widths.empty() && !shape.is_sequence()) {
      std::copy_n(values.data() + row * size, size, inputs);
      return;
    }
    std::fill_n(inputs, size, 0.0F);
    if (shape.is_sequence()) {
      const std::size_t first = start(row) * shape.channels;
      for (int at = 0; at < length(row) * shape.channels; ++at) {
        inputs[at] = tokens.empty() ? values[first + at] : static_cast<float>(tokens[first + at]);
      }
      return;
    }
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
