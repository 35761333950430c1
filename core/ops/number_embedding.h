#pragma once

// Learned functions of single numbers. An embedding keeps the list that it is given, and appends
// `embedding_width` outputs for each of `numbers`, which all have knots. It must come before
// anything that learns, as it finds no gradient for its input.

#include <algorithm>
#include <span>
#include <vector>

#include "data/inputs.h"
#include "graph/operation.h"

namespace netling::ops {

/// One vector.
inline constexpr int embedding_width = lanes;

/// The knots of piecewise_linear(), one number's after another. Each number's last is repeated, to
/// make all the rows as long.
std::vector<float> knot_table(std::span<const NumberInput> numbers);

/// Σ (fill(x) − fill(0)) × weight / √bins over a number's bins, where a bin's fill rises from 0 to
/// 1 across it. Its parameters are the weights, [width, numbers, a row of knots less 1], and
/// knot_table().
Operation::Shared piecewise_linear(Layout list, std::span<const NumberInput> numbers);

/// Σ cos(2π (frequency × x + phase)) × weight, with x kept within its knots. Its parameters are the
/// weights, [width, numbers, `waves`], and the frequencies and phases, [numbers × `waves`]. `waves`
/// is whole vectors.
Operation::Shared periodic(Layout list, std::span<const NumberInput> numbers, int waves);

/// Follows either. Where a number has one of its exact values, it adds that value's own weights to
/// the number's embedding. Its parameter is [width, all the exact values].
Operation::Shared exact_values(Layout embedded, std::span<const NumberInput> numbers);

/// What the two embeddings share.
class NumberEmbedding : public Operation {
 protected:
  NumberEmbedding(Layout list, std::span<const NumberInput> numbers)
      : Operation(list,
                  Layout::aligned(Shape::flat(
                      list.shape.channels + embedding_width * static_cast<int>(numbers.size())))) {
    for (const NumberInput& number : numbers) places_.push_back(number.place);
  }

  [[nodiscard]] int count() const { return static_cast<int>(places_.size()); }
  [[nodiscard]] std::span<const int> places() const { return places_; }

  void copy_list(const Flow& flow, Piece rows) const {
    for (int row = rows.first; row < rows.end; ++row) {
      std::copy_n(flow.input().row(row), input.shape.channels, flow.output.row(row));
    }
  }
  /// One number's column of the input.
  [[nodiscard]] Strided values_of(const Pass& pass, const Flow& flow, int number) const {
    return flow.input().block(0, pass.rows, places_[number], 1);
  }
  /// Its columns of the output, or of the output's gradient.
  [[nodiscard]] Strided embedding_of(const Pass& pass, const Matrix& matrix, int number) const {
    return matrix.block(0, pass.rows, input.shape.channels + number * embedding_width,
                        embedding_width);
  }

 private:
  std::vector<int> places_;
};

}  // namespace netling::ops
