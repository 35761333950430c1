#include "ops/recurrence.h"

#include <algorithm>
#include <cassert>
#include <numeric>

#include "compute/product.h"
#include "compute/tall.h"

namespace netling::ops {
namespace {

class Recurrence final : public Operation {
 public:
  Recurrence(Layout input, const Cell& cell)
      : Operation(input,
                  Layout::aligned(input.shape.with_units(input.shape.channels / cell.gates))),
        cell_(cell),
        panels_{.depth = output.shape.channels, .columns = input.shape.channels} {
    assert(input.shape.is_sequence() && input.shape.channels % cell.gates == 0);
  }

  [[nodiscard]] std::string_view kind() const override { return "recurrence"; }
  void describe(const Attributes& attributes) const override { attributes.set("cell", cell_.name); }

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override {
    const auto sequences = static_cast<std::size_t>(room.flow->sequences->capacity());
    const auto steps = static_cast<std::size_t>(room.rows);
    auto state = std::make_unique<State>();
    state->order.resize(sequences);
    state->hidden.resize(sequences * output.stride());
    state->memory.resize(state->hidden.size());
    state->sums.resize(sequences * input.stride());
    state->saved.resize((room.has_backward ? steps : sequences) * saved_size());
    if (!room.has_backward) return state;
    state->previous.resize(steps * output.stride());
    state->transposed.resize(transposed(panels_).size());
    if (cell_.has_two_gradients || !room.passes_back)
      state->gradient.resize(steps * input.stride());
    return state;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    State& state = flow.state<State>();
    each_group(pass, flow, [&](int first, int end) {
      sort_by_length(flow, first, end);
      if (flow.sequences->earlier_steps == 0) clear(state, first, end);
      for (int step = 0; step < length(flow, first); ++step) {
        while (length(flow, end - 1) <= step) --end;
        step_forward(flow, step, first, end);
      }
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    State& state = flow.state<State>();
    transpose_weights(*pass.pool, {flow.parameters[0].data(), panels_}, state.transposed.data());
    each_group(pass, flow, [&](int first, int end) {
      sort_by_length(flow, first, end);
      clear(state, first, end);
      for (int step = length(flow, first) - 1, begun = first; step >= 0; --step) {
        while (begun < end && length(flow, begun) > step) ++begun;
        step_backward(flow, step, first, begun);
      }
    });
    if (flow.learns) find_parameter_gradients(pass, flow);
  }

  [[nodiscard]] bool releases_output() const override { return true; }
  [[nodiscard]] std::int64_t workspace_floats() const override {
    return saved_size() + output.stride() + input.stride();
  }

 private:
  struct State final : Workspace {
    /// The sequence in each slot. Within a group the longest come first, so that those which have a
    /// given step lie together.
    std::vector<int> order;
    // For each slot. In the backward pass they hold their own gradients.
    Buffer hidden;
    Buffer memory;
    Buffer sums;
    // For each step.
    Buffer saved;
    Buffer previous;  // the hidden state that it began with
    Buffer gradient;  // of the hidden state's sums, if the input's gradient is not also that

    Buffer transposed;  // the weights
  };

  [[nodiscard]] int saved_size() const { return cell_.saved * output.pitch; }
  [[nodiscard]] Matrix like_input(Buffer& buffer) const {
    return as_matrix(buffer, input.stride());
  }
  [[nodiscard]] Matrix like_output(Buffer& buffer) const {
    return as_matrix(buffer, output.stride());
  }
  [[nodiscard]] static int length(const Flow& flow, int slot) {
    return flow.sequences->length(flow.state<State>().order[slot]);
  }
  [[nodiscard]] static int row_of(const Flow& flow, int slot, int step) {
    return flow.sequences->start(flow.state<State>().order[slot]) + step;
  }
  [[nodiscard]] std::int64_t cost(const Pass& pass) const {
    return std::int64_t{pass.rows} * panels_.size();
  }

  /// Calls `visit(first, end)` for one group of sequences a thread, which it takes from their first
  /// step to their last without waiting for another.
  template <class Visit>
  void each_group(const Pass& pass, const Flow& flow, Visit visit) const {
    const int count = flow.sequences->count;
    pass.pool->run({1, count, divide_up(count, pass.pool->threads()), cost(pass)},
                   [&](Piece piece) { visit(piece.first, piece.end); });
  }

  static void sort_by_length(const Flow& flow, int first, int end) {
    const std::span slots = std::span(flow.state<State>().order).subspan(first, end - first);
    std::iota(slots.begin(), slots.end(), first);
    std::ranges::sort(slots, std::greater(), [&](int one) { return flow.sequences->length(one); });
  }

  void clear(State& state, int first, int end) const {
    for (Buffer* const buffer : {&state.hidden, &state.memory}) {
      std::fill_n(like_output(*buffer).row(first), (end - first) * output.stride(), 0.0F);
    }
  }

  void step_forward(const Flow& flow, int step, int first, int end) const {
    State& state = flow.state<State>();
    const Matrix hidden = like_output(state.hidden);
    const Matrix memory = like_output(state.memory);
    const Matrix sums = like_input(state.sums);
    const Matrix saved = as_matrix(state.saved, saved_size());
    const Matrix previous = like_output(state.previous);
    multiply_tall(hidden.block(first, end - first), end - first,
                  {flow.parameters[0].data(), panels_}, {flow.parameters[1].data(), 0},
                  sums.block(first, end - first));
    for (int slot = first; slot < end; ++slot) {
      const int row = row_of(flow, slot, step);
      const bool trains = previous.rows > 0;
      if (trains) std::copy_n(hidden.row(slot), output.pitch, previous.row(row));
      cell_.forward({panels_.depth, flow.input().row(row), sums.row(slot), hidden.row(slot),
                     memory.row(slot), saved.row(trains ? row : slot)});
      std::copy_n(hidden.row(slot), output.pitch, flow.output.row(row));
    }
  }

  void step_backward(const Flow& flow, int step, int first, int end) const {
    State& state = flow.state<State>();
    const Matrix hidden = like_output(state.hidden);
    const Matrix memory = like_output(state.memory);
    const Matrix sums = like_input(state.sums);
    const Matrix saved = as_matrix(state.saved, saved_size());
    const Matrix own = like_input(state.gradient);
    const Matrix& given = flow.input_gradient().empty() ? own : flow.input_gradient();
    for (int slot = first; slot < end; ++slot) {
      const int row = row_of(flow, slot, step);
      cell_.backward({panels_.depth, saved.row(row), flow.output_gradient.row(row),
                      hidden.row(slot), memory.row(slot), given.row(row), sums.row(slot)});
      if (own.rows > 0) std::copy_n(sums.row(slot), panels_.columns, own.row(row));
    }
    if (step == 0) return;
    const Strided gradient = hidden.block(first, end - first);
    multiply_tall(sums.block(first, end - first), end - first,
                  {state.transposed.data(), transposed(panels_)}, gradient, gradient);
  }

  void find_parameter_gradients(const Pass& pass, const Flow& flow) const {
    State& state = flow.state<State>();
    const Strided sums =
        (state.gradient.empty() ? flow.input_gradient() : like_input(state.gradient))
            .top(pass.rows);
    const Strided previous = like_output(state.previous).top(pass.rows);
    sum_outer_products(*pass.pool, previous, sums, pass.rows, {flow.gradients[0].data(), panels_},
                       flow.gradients[1].data());
  }

  const Cell& cell_;
  Panels panels_;  // the weights, [units][gates × units]
};

}  // namespace

Operation::Shared recurrence(Layout input_sums, const Cell& cell) {
  return std::make_shared<Recurrence>(input_sums, cell);
}

}  // namespace netling::ops
