#pragma once

#include "compute/product.h"
#include "ops/linear.h"

namespace netling::ops {

/// A linear operation with far fewer units than inputs. Its sums are taken over each half of the
/// inputs and then added, so that two threads each need only the inputs that they made and the
/// weights that they update. Its lists of non-zeros are halves too, which the backward pass does
/// not read: with so many more inputs than units, that always keeps to its inputs.
class TaperingLinear final : public Linear {
 public:
  using Linear::Linear;

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override {
    auto state = std::make_unique<Halves>();
    prepare(*state, room);
    if (state->sparse_inputs.may_list(room.rows)) {
      state->input_lists.reserve(2 * room.rows, panels().depth);
    }
    state->second.resize(static_cast<std::size_t>(room.rows) * output.stride());
    return state;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    Halves& state = flow.state<Halves>();
    const int middle = divide_up(panels().depth / 2, Panels::full_width) * Panels::full_width;
    const Matrix second = as_matrix(state.second, flow.output.stride);
    const bool is_listed = state.sparse_inputs.measure(pass, flow.input());
    pass.pool->run({2, pass.rows, row_grain, cost(pass.rows)}, [&](Piece piece) {
      const bool is_first = piece.part == 0;
      const int from = is_first ? 0 : middle;
      const int depth = is_first ? middle : panels().depth - middle;
      const Strided inputs = flow.input().block(piece.first, piece.count(), from, depth);
      const int list = piece.part * pass.rows + piece.first;
      if (is_listed) state.input_lists.list_rows(inputs, piece.count(), depth, list);
      for (piece.part = 0; piece.part < panels().count(); ++piece.part) {
        Product half = sums_of(flow, is_first ? flow.output : second, piece);
        half.depth = depth;
        half.right = half.right.from(from);
        if (!is_first) half.start = from_zero;
        state.sparse_inputs.multiply(inputs, list, half);
      }
    });
    const Strided sums = flow.output.top(pass.rows);
    add_vectors(second.top(pass.rows).data, sums.data, sums.data, pass.rows * sums.stride);
    if (flow.output_activation == nullptr) return;
    flow.output_activation->forward_in_place(sums, pass.rows, sums.stride);
  }

 private:
  struct Halves final : State {
    Buffer second;  // the sums over the second half
  };
};

}  // namespace netling::ops
