#pragma once

#include <algorithm>

#include "compute/product.h"
#include "network/layers/dense.h"

namespace netling {

/// A layer of few units after a wide one. Its sums are taken over each half of the inputs and then
/// added, so that two threads each need only the inputs that they made and the weights that they
/// update. Its lists of non-zeros are halves too, which the backward pass does not read: with so
/// many more inputs than units, that always keeps to its inputs.
class TaperingDense final : public Dense {
 public:
  using Dense::Dense;

  void reserve(const Room& room) override {
    Dense::reserve(room);
    if (sparse_inputs_.may_list(room.rows))
      input_lists_.reserve(2 * room.rows, weights().panels.depth);
    second_half_.resize(
        std::max(second_half_.size(), static_cast<std::size_t>(room.rows) * output.stride()));
  }

  void forward(const Pass& pass, const Flow& flow) override {
    const Panels panels = weights().panels;
    const int middle = divide_up(panels.depth / 2, Panels::full_width) * Panels::full_width;
    const Matrix second{second_half_.data(), flow.output.stride};
    const bool is_listed = sparse_inputs_.measure(pass, flow.input);
    pass.pool->run({2, pass.rows, row_grain, cost(pass.rows)}, [&](Piece piece) {
      const bool is_first = piece.part == 0;
      const int from = is_first ? 0 : middle;
      const int depth = is_first ? middle : panels.depth - middle;
      const Matrix inputs = flow.input.from(piece.first, from);
      const int list = piece.part * pass.rows + piece.first;
      if (is_listed) input_lists_.list_rows(inputs, piece.count(), depth, list);
      for (piece.part = 0; piece.part < panels.count(); ++piece.part) {
        Product half = sums_of(pass, is_first ? flow.output : second, piece);
        half.depth = depth;
        half.right = half.right.from(from);
        if (!is_first) half.start = from_zero;
        sparse_inputs_.multiply(inputs, list, half);
      }
    });
    sum_rows(second, 1, pass.rows * second.stride, flow.output.data, flow.output.data);
    if (flow.output_activation == nullptr) return;
    flow.output_activation->forward_in_place(flow.output, pass.rows, flow.output.stride);
  }

 private:
  Buffer second_half_;
};

}  // namespace netling
