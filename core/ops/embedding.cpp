#include "ops/embedding.h"

#include <algorithm>
#include <cassert>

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
