#include "ops/embedding.h"

#include <algorithm>
#include <cassert>
#include <vector>

#include "compute/product.h"
#include "compute/tall.h"

namespace netling::ops {
namespace {

/// Some numbers of one row of a table. That is a column of its panels, so they lie apart.
class TableRow {
 public:
  TableRow(std::span<float> numbers, Panels table, int row)
      : first_(&numbers[table.index(0, row)]), step_(table.step(row)) {}

  [[nodiscard]] float& operator[](int index) const { return first_[index * step_]; }

 private:
  float* first_;
  int step_;
};

/// Sets a table's gradient to 0, and calls `add(first, end)` for ranges of its width. Threads take
/// ranges, so that each sum has one order.
template <class Add>
void find_table_gradient(const Pass& pass, const Flow& flow, int width, Add add) {
  std::ranges::fill(flow.gradients[0], 0.0F);
  const std::int64_t cost = 4 * element_cost * pass.rows * flow.output.stride;
  pass.pool->run({1, width, 16, cost}, [&](Piece piece) { add(piece.first, piece.end); });
}

/// An embedding of one index a step, and the linear operation after it. A batch has far fewer
/// different indices than steps, and the products take each of them once.
class EmbeddedLinear final : public Operation {
 public:
  EmbeddedLinear(Layout indices, Panels table, Layout sums)
      : Operation(indices, sums), table_(table), weights_{table.depth, sums.shape.channels} {}

  [[nodiscard]] std::string_view kind() const override { return "embeddedLinear"; }

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override {
    const auto most = static_cast<std::size_t>(std::min(room.rows, input.choices));
    auto state = std::make_unique<State>();
    state->places.assign(input.choices, absent);
    state->indices.reserve(most);
    state->vectors.resize(most * padded(table_.depth));
    state->sums.resize(most * output.pitch);
    if (room.has_backward) state->transposed.resize(transposed(weights_).size());
    return state;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    State& state = flow.state<State>();
    list_indices(flow, pass.rows);
    each_number(state, flow.parameters[0], [](float& own, float& stored) { own = stored; });
    multiply_each(pass, state, vectors(state), {flow.parameters[1].data(), weights_},
                  {flow.parameters[2].data(), 0}, sums(state));
    pass.pool->run({.count = pass.rows, .cost = copy_cost(pass)}, [&](Piece piece) {
      for (int row = piece.first; row < piece.end; ++row) {
        std::copy_n(sums_at(flow, row), output.pitch, flow.output.row(row));
      }
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    State& state = flow.state<State>();
    const int count = static_cast<int>(state.indices.size());
    std::fill_n(state.sums.begin(), count * output.pitch, 0.0F);
    const int grain = divide_up(weights_.count(), pass.pool->threads()) * Panels::full_width;
    pass.pool->run({1, output.pitch, grain, copy_cost(pass)}, [&](Piece piece) {
      for (int row = 0; row < pass.rows; ++row) {
        float* const total = sums_at(flow, row) + piece.first;
        add_vectors(flow.output_gradient.row(row) + piece.first, total, total, piece.count());
      }
    });
    sum_outer_products(*pass.pool, vectors(state), sums(state), count,
                       {flow.gradients[1].data(), weights_}, flow.gradients[2].data());
    const Weights back = transpose_weights(*pass.pool, {flow.parameters[1].data(), weights_},
                                           state.transposed.data());
    multiply_each(pass, state, sums(state), back, from_zero, vectors(state));
    std::ranges::fill(flow.gradients[0], 0.0F);
    each_number(state, flow.gradients[0], [](float& own, float& stored) { stored = own; });
  }

  [[nodiscard]] bool releases_output() const override { return true; }

 private:
  static constexpr int absent = -1;

  struct State final : Workspace {
    std::vector<int> indices;  // the different ones of the batch
    std::vector<int> places;   // of each choice among those
    // A row for each of those. In the backward pass they hold their own gradients.
    Buffer vectors;
    Buffer sums;
    Buffer transposed;  // the weights
  };

  [[nodiscard]] Strided vectors(State& state) const {
    return {state.vectors.data(), padded(table_.depth)};
  }
  [[nodiscard]] Strided sums(State& state) const { return {state.sums.data(), output.pitch}; }
  [[nodiscard]] float* sums_at(const Flow& flow, int row) const {
    State& state = flow.state<State>();
    return sums(state).row(state.places[static_cast<int>(flow.input().at(row, 0))]);
  }
  [[nodiscard]] std::int64_t copy_cost(const Pass& pass) const {
    return element_cost * pass.rows * output.pitch;
  }

  static void list_indices(const Flow& flow, int rows) {
    State& state = flow.state<State>();
    for (const int index : state.indices) state.places[index] = absent;
    state.indices.clear();
    for (int row = 0; row < rows; ++row) {
      const int index = static_cast<int>(flow.input().at(row, 0));
      if (state.places[index] != absent) continue;
      state.places[index] = static_cast<int>(state.indices.size());
      state.indices.push_back(index);
    }
  }

  /// Calls `visit(own, stored)` for each number of `vectors`, with its place in a table.
  template <class Visit>
  void each_number(State& state, std::span<float> table, Visit visit) const {
    for (const int index : state.indices) {
      const TableRow stored(table, table_, index);
      float* const own = vectors(state).row(state.places[index]);
      for (int at = 0; at < table_.depth; ++at) visit(own[at], stored[at]);
    }
  }

  /// out = start + left × weights, with a row for each different index.
  static void multiply_each(const Pass& pass, const State& state, Strided left, Weights weights,
                            Strided start, Strided out) {
    const int count = static_cast<int>(state.indices.size());
    const Work work{1, count, block_rows / 4, std::int64_t{count} * weights.panels.size()};
    pass.pool->run(work, [&](Piece piece) {
      multiply_tall(left.from(piece.first), piece.count(), weights, start, out.from(piece.first));
    });
  }

  Panels table_;
  Panels weights_;
};

class Embedding final : public Operation {
 public:
  Embedding(Layout indices, int width)
      : Operation(indices,
                  Layout::aligned(indices.shape.with_units(indices.shape.channels * width))),
        table_{.depth = width, .columns = indices.choices} {
    assert(indices.choices > 0);
  }

  [[nodiscard]] std::string_view kind() const override { return "embedding"; }

  void forward(const Pass& pass, const Flow& flow) const override {
    const Work work{.count = pass.rows, .cost = 4 * element_cost * pass.rows * output.pitch};
    pass.pool->run(work, [&, width = table_.depth](Piece piece) {
      each_index(flow, piece.first, piece.end, [&](int row, int column, int index) {
        const TableRow from(flow.parameters[0], table_, index);
        float* const to = flow.output.row(row) + column;
        for (int at = 0; at < width; ++at) to[at] = from[at];
      });
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    find_table_gradient(pass, flow, table_.depth, [&](int first, int end) {
      each_index(flow, 0, pass.rows, [&](int row, int column, int index) {
        const float* const from = flow.output_gradient.row(row) + column;
        const TableRow to(flow.gradients[0], table_, index);
        for (int at = first; at < end; ++at) to[at] += from[at];
      });
    });
  }

  [[nodiscard]] Shared with_linear(const Operation& linear) const override {
    if (!input.shape.is_sequence() || input.shape.channels != 1) return nullptr;
    return std::make_shared<EmbeddedLinear>(input, table_, linear.output);
  }

 private:
  /// Calls `visit(row, column, index)` for each index of some rows, with its place in the output.
  template <class Visit>
  void each_index(const Flow& flow, int first, int end, Visit visit) const {
    for (int row = first; row < end; ++row) {
      for (int at = 0; at < input.shape.channels; ++at) {
        const int index = static_cast<int>(flow.input().at(row, at));
        assert(index >= 0 && index < input.choices);
        visit(row, at * table_.depth, index);
      }
    }
  }

  Panels table_;
};

class Positions final : public Operation {
 public:
  explicit Positions(Layout layout)
      : Operation(layout, layout),
        table_{.depth = layout.shape.channels, .columns = layout.shape.steps} {
    assert(layout.shape.is_sequence());
  }

  [[nodiscard]] std::string_view kind() const override { return "positions"; }

  void forward(const Pass& pass, const Flow& flow) const override {
    const Sequences& sequences = *flow.sequences;
    const Work work{.count = sequences.count, .cost = 4 * element_cost * pass.rows * output.pitch};
    pass.pool->run(work, [&, width = table_.depth](Piece piece) {
      each_step(sequences, piece.first, piece.end, [&](int row, int position) {
        const TableRow added(flow.parameters[0], table_, position);
        const float* const from = flow.input().row(row);
        float* const to = flow.output.row(row);
        for (int at = 0; at < width; ++at) to[at] = from[at] + added[at];
      });
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    if (!flow.input_gradient().empty()) {
      std::copy_n(flow.output_gradient.data, pass.rows * output.stride(),
                  flow.input_gradient().top(pass.rows).data);
    }
    find_table_gradient(pass, flow, table_.depth, [&](int first, int end) {
      each_step(*flow.sequences, 0, flow.sequences->count, [&](int row, int position) {
        const float* const from = flow.output_gradient.row(row);
        const TableRow to(flow.gradients[0], table_, position);
        for (int at = first; at < end; ++at) to[at] += from[at];
      });
    });
  }

  [[nodiscard]] bool limits_steps() const override { return true; }

 private:
  /// Calls `visit(row, position)` for each step of some sequences.
  template <class Visit>
  static void each_step(const Sequences& sequences, int first, int end, Visit visit) {
    for (int sequence = first; sequence < end; ++sequence) {
      for (int step = 0; step < sequences.length(sequence); ++step) {
        visit(sequences.start(sequence) + step, sequences.earlier_steps + step);
      }
    }
  }

  Panels table_;
};

}  // namespace

Operation::Shared embedding(Layout indices, int width) {
  return std::make_shared<Embedding>(indices, width);
}

Operation::Shared positions(Layout layout) { return std::make_shared<Positions>(layout); }

}  // namespace netling::ops
