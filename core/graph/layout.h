#pragma once

#include "compute/matrix.h"
#include "data/examples.h"

namespace netling {

/// The type of a value: what one example holds, and how it lies in a row of a matrix. That is pixel
/// by pixel, with `pitch` floats for each. Padding holds anything finite, and its gradient is 0.
/// A sequence takes a row for each of its steps (graph/sequences.h).
struct Layout {
  Shape shape;
  int pitch = 0;
  /// If set, the value is indices: whole numbers from 0 to below this, which have no gradient.
  int choices = 0;
  /// If set, they are a bag of any length with a weight each, which lies in no matrix.
  bool is_bag = false;

  /// Each pixel in whole vectors, as operations write them.
  static Layout aligned(Shape shape) { return {shape, padded(shape.channels)}; }
  /// No gaps between pixels, as examples arrive.
  static Layout compact(Shape shape) {
    return shape.pixels() == 1 ? aligned(shape) : Layout{shape, shape.channels};
  }
  /// A list of `count` indices.
  static Layout indices(int count, int choices) {
    return {Shape::flat(count), padded(count), choices};
  }
  static Layout bag(int choices) { return {Shape::flat(0), 0, choices, true}; }

  [[nodiscard]] int at(int y, int x) const { return (y * shape.width + x) * pitch; }

  /// From one row to the next.
  [[nodiscard]] int stride() const { return spread_stride(shape.pixels() * pitch); }

  bool operator==(const Layout&) const = default;
};

}  // namespace netling
