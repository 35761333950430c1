#include "ops/feed_forward.h"

#include <algorithm>

#include "compute/product.h"
#include "compute/tall.h"

namespace netling::ops {
namespace {

class FeedForward final : public Operation {
 public:
  FeedForward(Layout input, int hidden, const Activation& activation, int units)
      : Operation(input, Layout::aligned(input.shape.with_units(units))),
        activation_(activation),
        up_{input.shape.channels, hidden},
        down_{hidden, units},
        band_width_(divide_up(up_.count(), divide_up(hidden, widest_band)) * Panels::full_width),
        bands_(divide_up(hidden, band_width_)) {}

  [[nodiscard]] std::string_view kind() const override { return "feedForward"; }

  [[nodiscard]] std::unique_ptr<Workspace> reserve(const Room& room) const override {
    auto state = std::make_unique<State>();
    state->scratch.resize(room.threads);
    for (Scratch& scratch : state->scratch) {
      scratch.numbers.resize(static_cast<std::size_t>(most_rows + 1) * band_width_);
      scratch.rows.reserve(most_rows, band_width_);
      if (room.has_backward) scratch.columns.reserve(band_width_, most_rows);
    }
    if (!room.has_backward) return state;
    state->hidden.resize(bands_);
    for (Nonzeros& lists : state->hidden) lists.reserve(room.rows, band_width_);
    state->up_transposed.resize(up_.size());
    state->partial_sums.resize(static_cast<std::size_t>(count_groups(room.rows)) * partial_size());
    return state;
  }

  void forward(const Pass& pass, const Flow& flow) const override {
    State& state = flow.state<State>();
    const Parts parameters = parts_of(flow.parameters);
    pass.pool->run({1, pass.rows, block_rows / 4, cost(pass)}, [&](Piece piece) {
      Scratch& scratch = state.scratch[piece.thread];
      each_block(piece.first, piece.end, block_rows, [&](Block block) {
        const Strided hidden{scratch.numbers.data(), block.width};
        multiply_tall(block.of(flow.input()), block.rows,
                      {parameters.up + block.unit * up_.depth, {up_.depth, block.width}},
                      biases(parameters.up_biases, block.unit), hidden);
        activation_.forward_in_place(hidden, block.rows, block.width);
        Nonzeros& lists = state.hidden.empty() ? scratch.rows : state.hidden[block.band];
        const int list = state.hidden.empty() ? 0 : block.first;
        lists.list_rows(hidden, block.rows, block.width, list);
        add_product(block, lists.from(list), {parameters.down, down_}, parameters.down_biases,
                    block.of(flow.output));
      });
    });
  }

  void backward(const Pass& pass, const Flow& flow) const override {
    State& state = flow.state<State>();
    transpose_weights(*pass.pool, {flow.parameters[0].data(), up_}, state.up_transposed.data());
    const int groups = count_groups(pass.rows);
    pass.pool->run({groups, 1, 1, cost(pass)}, [&](Piece piece) {
      float* const sums =
          &state.partial_sums[static_cast<std::size_t>(piece.part) * partial_size()];
      std::fill_n(sums, partial_size(), 0.0F);
      each_block(piece.part * pass.rows / groups, (piece.part + 1) * pass.rows / groups, most_rows,
                 [&](Block block) {
                   pass_back(flow, block, state.scratch[piece.thread], parts_within(sums));
                 });
    });
    if (flow.learns) add_partial_sums(pass, flow, groups);
  }

  [[nodiscard]] bool releases_output() const override { return true; }
  [[nodiscard]] std::int64_t workspace_floats() const override {
    return std::int64_t{2} * up_.columns;
  }

 private:
  /// The hidden units are taken in bands, so that a panel's rows for one band stay in the L1 cache.
  static constexpr int widest_band = 256;
  /// Of a block in the backward pass. With fewer, the lists of its columns are too short.
  static constexpr int most_rows = 2 * block_rows;

  /// One thread's, for one block.
  struct Scratch {
    Buffer numbers;  // with one row to spare
    Nonzeros rows;
    Nonzeros columns;
  };

  struct State final : Workspace {
    std::vector<Scratch> scratch;
    std::vector<Nonzeros> hidden;  // for each band, a list for each row; only for a backward pass
    Buffer up_transposed;
    Buffer partial_sums;  // of the parameters' gradients, for each group of rows
  };

  /// Some rows of one band.
  struct Block {
    int first = 0;
    int rows = 0;
    int band = 0;
    int unit = 0;  ///< The band's first.
    int width = 0;

    [[nodiscard]] Strided of(const Matrix& matrix) const { return matrix.block(first, rows); }
  };

  /// The parameters or their gradients. The biases may be null.
  struct Parts {
    float* up = nullptr;
    float* up_biases = nullptr;
    float* down = nullptr;
    float* down_biases = nullptr;
  };

  static Parts parts_of(const Flow::Parameters& all) {
    if (all[2].empty()) return {all[0].data(), nullptr, all[1].data(), nullptr};
    return {all[0].data(), all[1].data(), all[2].data(), all[3].data()};
  }
  /// Of one group's sums, in which the first weights are transposed.
  [[nodiscard]] Parts parts_within(float* sums) const {
    float* const down = sums + up_.size();
    return {sums, down + down_.size(), down, down + down_.size() + up_.columns};
  }
  [[nodiscard]] int partial_size() const {
    return up_.size() + down_.size() + up_.columns + output.pitch;
  }
  static Strided biases(float* numbers, int from) {
    return numbers != nullptr ? Strided{numbers + from, 0} : from_zero;
  }
  [[nodiscard]] std::int64_t cost(const Pass& pass) const {
    return std::int64_t{pass.rows} * up_.size();
  }

  /// The backward pass takes the rows in groups, each with sums of its own. So a thread needs only
  /// the lists that it made, and the order of each sum does not depend on the threads.
  static int count_groups(int rows) {
    return rows < most_rows ? 1 : rows < 4 * most_rows ? 2 : rows < 32 * most_rows ? 4 : 8;
  }

  template <class Visit>
  void each_block(int first, int end, int rows, Visit visit) const {
    for (; first < end; first += rows) {
      for (int band = 0, unit = 0; band < bands_; ++band, unit += band_width_) {
        visit(Block{first, std::min(rows, end - first), band, unit,
                    std::min(band_width_, up_.columns - unit)});
      }
    }
  }

  /// Adds a band's part of lists × weights to `sums`. The first band starts from the biases.
  static void add_product(Block block, Nonzeros::Lists lists, Weights weights, float* start,
                          Strided sums) {
    for (int panel = 0; panel < weights.panels.count(); ++panel) {
      const int column = panel * Panels::full_width;
      const Strided out = sums.from(0, column);
      multiply(lists, {block.rows, block.width, weights.panels.width(panel),
                       weights.panels.matrix(weights.numbers, panel).from(block.unit),
                       block.band > 0 ? out : biases(start, column), out});
    }
  }

  /// Adds listsᵀ × right to the band's rows of `sums`, and leaves the lists of the columns.
  static void add_outer_products(Block block, Nonzeros::Lists lists, Strided right, Weights sums,
                                 Nonzeros& columns) {
    columns.list_columns(lists, block.rows, block.width);
    for (int panel = 0; panel < sums.panels.count(); ++panel) {
      const Strided out = sums.panels.matrix(sums.numbers, panel).from(block.unit);
      multiply(columns.from(0), {block.width, block.rows, sums.panels.width(panel),
                                 right.from(0, panel * Panels::full_width), out, out});
    }
  }

  void pass_back(const Flow& flow, Block block, Scratch& scratch, Parts sums) const {
    State& state = flow.state<State>();
    const Parts parameters = parts_of(flow.parameters);
    const Nonzeros::Lists hidden = state.hidden[block.band].from(block.first);
    const Strided output_gradient = block.of(flow.output_gradient);
    Nonzeros::prefetch(hidden, block.rows);
    list_gradient(block, hidden, output_gradient, parameters.down, scratch);
    const Nonzeros::Lists gradient = scratch.rows.from(0);
    if (!flow.input_gradient().empty()) {
      add_product(block, gradient, {state.up_transposed.data(), transposed(up_)}, nullptr,
                  block.of(flow.input_gradient()));
    }
    if (!flow.learns) return;

    add_outer_products(block, hidden, output_gradient, {sums.down, down_}, scratch.columns);
    add_outer_products(block, gradient, block.of(flow.input()), {sums.up, transposed(up_)},
                       scratch.columns);
    if (parameters.up_biases == nullptr) return;
    for (int unit = 0; unit < block.width; ++unit) {
      float sum = 0;
      for (const Nonzeros::Entry& entry : scratch.columns.from(0)[unit]) sum += entry.value;
      sums.up_biases[block.unit + unit] += sum;
    }
    if (block.band > 0) return;
    sum_rows(output_gradient, block.rows, output.pitch, sums.down_biases, sums.down_biases);
  }

  /// Lists ∂sums = slope × (∂output × downᵀ), where the hidden number is not 0.
  void list_gradient(Block block, Nonzeros::Lists hidden, Strided output_gradient, float* down,
                     Scratch& scratch) const {
    const Strided dots{scratch.numbers.data(), block.width};
    for (int panel = 0; panel < down_.count(); ++panel) {
      multiply_where_listed(
          hidden, output_gradient.from(0, panel * Panels::full_width),
          {block.rows, down_.width(panel), block.width, down_.matrix(down, panel).from(block.unit),
           panel > 0 ? dots : from_zero, dots});
    }
    float* const outputs = dots.row(block.rows);
    for (int row = 0; row < block.rows; ++row) {
      const Nonzeros::List list = hidden[row];
      Nonzeros::values_of(list, outputs);
      activation_.backward(outputs, dots.row(row), dots.row(row),
                           padded(static_cast<int>(list.size())));
      scratch.rows.list_with_values(row, list, dots.row(row));
    }
  }

  void add_partial_sums(const Pass& pass, const Flow& flow, int groups) const {
    const Strided all{flow.state<State>().partial_sums.data(), partial_size()};
    const Work work{1, all.stride, 1024, element_cost * groups * all.stride};
    pass.pool->run(work, [&](Piece piece) {
      sum_rows(all.from(0, piece.first), groups, piece.count(), nullptr, all.data + piece.first);
    });
    const Parts sums = parts_within(all.data);
    const Parts gradients = parts_of(flow.gradients);
    transpose_weights(*pass.pool, {sums.up, transposed(up_)}, gradients.up);
    std::copy_n(sums.down, down_.size(), gradients.down);
    if (gradients.up_biases == nullptr) return;
    std::copy_n(sums.up_biases, up_.columns, gradients.up_biases);
    std::copy_n(sums.down_biases, output.pitch, gradients.down_biases);
  }

  const Activation& activation_;
  Panels up_;
  Panels down_;
  int band_width_;
  int bands_;
};

}  // namespace

Operation::Shared feed_forward(Layout input, int hidden, const Activation& activation, int units) {
  const int inputs = input.shape.channels;
  // Only whole vectors transpose to and fro. A list's entry takes as long on a narrow panel as on
  // any.
  if (inputs % lanes != 0 || hidden % lanes != 0) return nullptr;
  if (std::min({inputs, hidden, units}) < Panels::full_width) return nullptr;
  return std::make_shared<FeedForward>(input, hidden, activation, units);
}

}  // namespace netling::ops
