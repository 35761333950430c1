#include "ops/linear.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <utility>

#include "common/lean.h"
#include "compute/thin.h"
#include "ops/narrow_linear.h"
#include "ops/step_linear.h"
#include "ops/tapering_linear.h"
#include "ops/thin_linear.h"

namespace netling::ops {
namespace {

/// The rows of a panel whose gradient is made and used at once: 6 KB, well inside the L1 cache.
constexpr int fused_rows = 48;
/// With fewer weights, they and their gradient and state all stay in the cache anyway.
constexpr int least_fused_weights = 4096;

}  // namespace

Linear::Linear(Layout input, int units, bool has_biases)
    : Operation(input, Layout::aligned(input.shape.with_units(units))),
      panels_{input.shape.channels, units},
      has_biases_(has_biases) {
  assert(!input.shape.is_image);
}

bool Linear::applies_update() const {
  return panels_.size() >= least_fused_weights && !input.shape.is_sequence();
}

Operation::Shared Linear::specialised(bool passes_back) const {
  const auto [inputs, units] = panels_;
  if (has_biases_ && inputs <= Narrow::most_inputs && units <= Narrow::most_units) {
    return std::make_shared<NarrowLinear>(input, units);
  }
  if (input.shape.is_sequence()) return step_linear(input, units, has_biases_);
  if (inputs >= 8 * Panels::full_width && units <= most_thin_columns) {
    leave_to_full_binary();
    return thin_linear(*this);
  }
  if (passes_back && inputs >= 8 * Panels::full_width && units <= 4 * Panels::full_width) {
    leave_to_full_binary();
    return std::make_shared<TaperingLinear>(input, units, has_biases_);
  }
  return nullptr;
}

std::unique_ptr<Workspace> Linear::reserve(const Room& room) const {
  auto state = std::make_unique<State>();
  prepare(*state, room);
  return state;
}

void Linear::prepare(State& state, const Room& room) const {
  assert(std::ssize(room.flow->parameters[0]) == panels_.size());
  assert(std::ssize(room.flow->parameters[1]) == (has_biases_ ? output.pitch : 0));
  state.shared = room.lists;
  state.sparse_inputs = SparseOperand(panels_);
  state.sparse_inputs.reserve(room, state.input_lists);
  if (room.has_backward && state.sparse_inputs.may_list(room.rows)) {
    room.lists->columns.resize(room.threads);
    for (auto& columns : room.lists->columns) columns.lists.reserve(panels_.depth, room.rows);
  }
  if (room.passes_back) {
    const int width = std::min(padded(panels_.depth), Panels::full_width);
    state.transposed.resize(static_cast<std::size_t>(room.threads) * padded(panels_.columns) *
                            width);
    state.sparse_gradient = SparseOperand({.depth = panels_.columns, .columns = panels_.depth});
    state.sparse_gradient.reserve(room, room.lists->gradient);
  }
}

Product Linear::sums_of(const Flow& flow, const Matrix& sums, Piece piece) const {
  const int column = piece.part * Panels::full_width;
  const int width = panels_.width(piece.part);
  return {
      .rows = piece.count(),
      .depth = panels_.depth,
      .columns = width,
      .right = panels_.matrix(flow.parameters[0].data(), piece.part),
      .start = has_biases_ ? Strided{&flow.parameters[1][column], 0} : from_zero,
      .out = sums.block(piece.first, piece.count(), column, width),
  };
}

void Linear::forward(const Pass& pass, const Flow& flow) const {
  SparseOperand& inputs = flow.state<State>().sparse_inputs;
  inputs.list(pass, flow.input());
  pass.pool->run({panels_.count(), pass.rows, row_grain, cost(pass.rows)}, [&](Piece piece) {
    const Product product = sums_of(flow, flow.output, piece);
    inputs.multiply(flow.input().block(piece.first, piece.count()), piece.first, product);
    if (flow.output_activation == nullptr) return;
    flow.output_activation->forward_in_place(product.out, product.rows, product.columns);
  });
}

void Linear::backward(const Pass& pass, const Flow& flow) const {
  // First, because a fused update changes the weights.
  if (!flow.input_gradient().empty()) find_input_gradient(pass, flow);
  if (!flow.learns) return;

  // Threads keep to their panels, as in the forward pass. But where there are many more inputs than
  // units they keep to their inputs, as just now and in the operation before, which moves less
  // data.
  const bool by_input = !flow.input_gradient().empty() && panels_.depth >= 2 * panels_.columns;
  const int panels = by_input ? panels_.count() : 1;  // in one piece
  State& state = flow.state<State>();
  const std::int64_t generation = ++state.shared->generation;
  const Work work{by_input ? 1 : panels_.count(), panels_.depth, row_grain, cost(pass.rows)};
  pass.pool->run(work, [&](Piece piece) {
    if (state.sparse_inputs.is_listed()) {
      // Each thread lists the columns for itself, which is faster than fetching another's lists.
      SharedLists::Columns& columns = state.shared->columns[piece.thread];
      if (by_input) {
        columns.lists.list_columns(flow.input().block(0, pass.rows, 0, piece.end), pass.rows,
                                   piece.first, piece.end);
      } else if (std::exchange(columns.generation, generation) != generation) {
        columns.lists.list_columns(state.input_lists.from(0), pass.rows, panels_.depth);
      }
    }
    for (const int end = piece.part + panels; piece.part < end; ++piece.part) {
      find_weight_gradient(pass, flow, piece);
    }
  });
}

/// ∂inputs = ∂sums × weightsᵀ, a panel of inputs at a time.
void Linear::find_input_gradient(const Pass& pass, const Flow& flow) const {
  State& state = flow.state<State>();
  const Panels transposed{padded(panels_.columns), panels_.depth};
  state.sparse_gradient.list(pass, flow.output_gradient);
  pass.pool->run({transposed.count(), pass.rows, 4 * row_grain, cost(pass.rows)}, [&](Piece piece) {
    const int first_input = piece.part * Panels::full_width;
    const int width = transposed.width(piece.part);
    float* const panel =
        state.transposed.data() + piece.thread * transposed.depth * transposed.width(0);
    transpose(flow.parameters[0].data(), panels_, first_input, width, panel);
    const auto part_of = [&](const Matrix& matrix) {
      return matrix.block(piece.first, piece.count(), first_input, width);
    };
    const Strided gradient = part_of(flow.input_gradient());
    const Product product{piece.count(),  panels_.columns, width,
                          {panel, width}, from_zero,       gradient};
    state.sparse_gradient.multiply(flow.output_gradient.block(piece.first, piece.count()),
                                   piece.first, product);
    if (flow.input_activation == nullptr) return;
    flow.input_activation->backward_in_place(part_of(flow.input()), gradient, piece.count(), width);
  });
}

/// ∂weights = inputsᵀ × ∂sums, for some inputs of one panel, and ∂biases with the first of them.
void Linear::find_weight_gradient(const Pass& pass, const Flow& flow, Piece piece) const {
  const State& state = flow.state<State>();
  const int column = piece.part * Panels::full_width;
  const int width = panels_.width(piece.part);
  const Strided sum_gradient = flow.output_gradient.block(0, pass.rows, column, width);
  if (has_biases_ && piece.first == 0) {
    sum_rows(sum_gradient, pass.rows, width, nullptr, &flow.gradients[1][column]);
  }

  const bool fused = pass.updates != nullptr && flow.fused_group >= 0;
  const Update* const update = fused ? &pass.updates[flow.fused_group] : nullptr;
  const bool is_listed = state.sparse_inputs.is_listed(width);
  const auto lists = [&](int first) {
    return state.shared->columns[piece.thread].lists.from(first);
  };
  const auto offset = [&](int first) { return panels_.offset(piece.part) + first * width; };
  const auto in_block = [&](int first) {
    return static_cast<int>(&flow.parameters[0][offset(first)] - update->parameters);
  };
  if (fused && is_listed && width == Panels::full_width) {
    return update->apply(in_block(piece.first), lists(piece.first), piece.count(), sum_gradient);
  }

  alignas(64) std::array<float, fused_rows * Panels::full_width> tile;
  for (int first = piece.first; first < piece.end; first += fused_rows) {
    const int count = std::min(fused_rows, piece.end - first);
    float* const gradient = fused ? tile.data() : &flow.gradients[0][offset(first)];
    const Product product{count, pass.rows, width, sum_gradient, from_zero, {gradient, width}};
    if (is_listed) {
      multiply(lists(first), product);
    } else {
      multiply_inputs({flow.input().block(0, pass.rows, first, count)}, product);
    }
    if (fused) update->apply(in_block(first), gradient, count * width);
  }
}

void Linear::multiply_inputs(const ByColumns& inputs, const Product& product) const {
  multiply(inputs, product);
}

std::vector<int> Linear::sources(int unit) const {
  std::vector<int> connected;
  for (int source = 0; source < panels_.depth; ++source) {
    if (connects(unit, source)) connected.push_back(source);
  }
  return connected;
}

float Linear::weighted_input(int /*unit*/, float value, float weight) const {
  return value * weight;
}

}  // namespace netling::ops
