#include "network/layers/dense.h"

#include <algorithm>
#include <array>
#include <utility>

#include "network/layers/narrow_dense.h"
#include "network/layers/rearrange.h"
#include "network/layers/tapering_dense.h"
#include "network/layers/wired_dense.h"

namespace netling {
namespace {

/// The rows of a panel whose gradient is made and used at once: 6 KB, well inside the L1 cache.
constexpr int fused_rows = 48;
/// With fewer weights, they and their gradient and state all stay in the cache anyway.
constexpr int least_fused_weights = 4096;

void build_dense(Builder& builder, const Settings& settings) {
  flatten(builder);
  const Layout input = builder.layout();
  const int inputs = input.shape.channels;
  const int units = settings["units"].whole();
  const bool follows_weights = std::ranges::any_of(
      builder.layers, [](const auto& layer) { return !layer->parameters.empty(); });
  if (settings.has("connections") || settings["combine"].is_list() ||
      builder.registry().input_function(settings["combine"])) {
    builder.add(std::make_unique<WiredDense>(input, settings, builder.registry()));
  } else if (inputs <= Narrow::most_inputs && units <= Narrow::most_units) {
    builder.add(std::make_unique<NarrowDense>(input, settings));
  } else if (follows_weights && inputs >= 8 * Panels::full_width &&
             units <= 4 * Panels::full_width) {
    builder.add(std::make_unique<TaperingDense>(input, settings));
  } else {
    builder.add(std::make_unique<Dense>(input, settings));
  }
}

}  // namespace

const LayerType dense_type{
    .name = "dense",
    .schema = R"({
  "description": "Neurons that each see every input. It flattens an image by itself.",
  "required": ["units"],
  "properties": {
    "units": {"type": "integer", "minimum": 1, "maximum": 100000, "examples": [8],
      "description": "The number of neurons."},
    "combine": {"default": "weightedSum", "advanced": true,
      "description": "How a neuron combines its inputs: one name, or one for each neuron.",
      "anyOf": [{"type": "string", "examples": ["weightedSum", "squaredDistance"]},
                {"type": "array", "items": {"type": "string"}}]},
    "connections": {"type": "array", "advanced": true,
      "description": "For each neuron, the inputs that it sees, counted from 0. All if absent.",
      "items": {"type": "array", "items": {"type": "integer", "minimum": 0, "maximum": 1e9}}}}})",
    .build = build_dense,
    .has_weights = true,
    .has_activation = true,
};

Dense::Dense(Layout input, const Settings& settings)
    : Layer(input, Layout::aligned(Shape::flat(settings["units"].whole()))) {
  parameters = weights_and_biases(settings, {output.shape.channels, input.shape.channels});
  panels_ = weights().panels;
  sparse_inputs_ = SparseOperand(panels_);
  sparse_gradient_ = SparseOperand({.depth = panels_.columns, .columns = panels_.depth});
  if (panels_.size() >= least_fused_weights) parameters[0].kind = Parameter::Kind::fused;
}

void Dense::reserve(const Room& room) {
  shared_ = room.lists;
  sparse_inputs_.reserve(room, input_lists_);
  if (room.learns && sparse_inputs_.may_list(room.rows)) {
    shared_->columns.resize(room.threads);
    for (auto& columns : shared_->columns) columns.lists.reserve(panels_.depth, room.rows);
  }
  if (room.passes_back) {
    const int width = std::min(padded(panels_.depth), Panels::full_width);
    transposed_.resize(static_cast<std::size_t>(room.threads) * padded(panels_.columns) * width);
    sparse_gradient_.reserve(room, shared_->gradient);
  }
}

Product Dense::sums_of(const Pass& pass, Matrix sums, Piece piece) const {
  const int column = piece.part * Panels::full_width;
  return {
      .rows = piece.count(),
      .depth = panels_.depth,
      .columns = panels_.width(piece.part),
      .right = panels_.matrix(pass.parameters + weights().offset, piece.part),
      .start = {pass.parameters + biases().offset + column, 0},
      .out = sums.from(piece.first, column),
  };
}

void Dense::forward(const Pass& pass, const Flow& flow) {
  sparse_inputs_.list(pass, flow.input);
  pass.pool->run({panels_.count(), pass.rows, row_grain, cost(pass.rows)}, [&](Piece piece) {
    const Product product = sums_of(pass, flow.output, piece);
    sparse_inputs_.multiply(flow.input.from(piece.first), piece.first, product);
    if (flow.output_activation == nullptr) return;
    flow.output_activation->forward_in_place(product.out, product.rows, product.columns);
  });
}

void Dense::backward(const Pass& pass, const Flow& flow) {
  // First, because a fused update changes the weights.
  if (flow.input_gradient.data != nullptr) find_input_gradient(pass, flow);

  // Threads keep to their panels, as in the forward pass. But where there are many more inputs than
  // units they keep to their inputs, as just now and in the layer before, which moves less data.
  const bool by_input = flow.input_gradient.data != nullptr && panels_.depth >= 2 * panels_.columns;
  const int panels = by_input ? panels_.count() : 1;  // in one piece
  const std::int64_t turn = ++shared_->turn;
  const Work work{by_input ? 1 : panels_.count(), panels_.depth, row_grain, cost(pass.rows)};
  pass.pool->run(work, [&](Piece piece) {
    if (sparse_inputs_.is_listed()) {
      // Each thread lists the columns for itself, which is faster than fetching another's lists.
      SharedLists::Columns& columns = shared_->columns[piece.thread];
      if (by_input) {
        columns.lists.list_columns(flow.input, pass.rows, piece.first, piece.end);
      } else if (std::exchange(columns.turn, turn) != turn) {
        columns.lists.list_columns(input_lists_.from(0), pass.rows, panels_.depth);
      }
    }
    for (const int end = piece.part + panels; piece.part < end; ++piece.part) {
      find_weight_gradient(pass, flow, piece);
    }
  });
}

/// ∂inputs = ∂sums × weightsᵀ, a panel of inputs at a time.
void Dense::find_input_gradient(const Pass& pass, const Flow& flow) {
  const Panels turned{padded(panels_.columns), panels_.depth};
  sparse_gradient_.list(pass, flow.output_gradient);
  pass.pool->run({turned.count(), pass.rows, 4 * row_grain, cost(pass.rows)}, [&](Piece piece) {
    const int first_input = piece.part * Panels::full_width;
    const int width = turned.width(piece.part);
    float* const panel = transposed_.data() + piece.thread * turned.depth * turned.width(0);
    transpose(pass.parameters + weights().offset, panels_, first_input, width, panel);
    const Matrix gradient = flow.input_gradient.from(piece.first, first_input);
    const Product product{piece.count(),  panels_.columns, width,
                          {panel, width}, from_zero,       gradient};
    sparse_gradient_.multiply(flow.output_gradient.from(piece.first), piece.first, product);
    if (flow.input_activation == nullptr) return;
    flow.input_activation->backward_in_place(flow.input.from(piece.first, first_input), gradient,
                                             piece.count(), width);
  });
}

/// ∂weights = inputsᵀ × ∂sums, for some inputs of one panel, and ∂biases with the first of them.
void Dense::find_weight_gradient(const Pass& pass, const Flow& flow, Piece piece) {
  const int column = piece.part * Panels::full_width;
  const int width = panels_.width(piece.part);
  const Matrix sum_gradient = flow.output_gradient.from(0, column);
  if (piece.first == 0) {
    sum_rows(sum_gradient, pass.rows, width, nullptr, pass.gradients + biases().offset + column);
  }

  const bool fused = pass.update != nullptr && weights().kind == Parameter::Kind::fused;
  const bool is_listed = sparse_inputs_.is_listed(width);
  const auto lists = [&](int first) { return shared_->columns[piece.thread].lists.from(first); };
  const auto offset = [&](int first) {
    return weights().offset + panels_.offset(piece.part) + first * width;
  };
  if (fused && is_listed && width == Panels::full_width) {
    return pass.update->apply(offset(piece.first), lists(piece.first), piece.count(), sum_gradient);
  }

  alignas(64) std::array<float, fused_rows * Panels::full_width> tile;
  for (int first = piece.first; first < piece.end; first += fused_rows) {
    const int count = std::min(fused_rows, piece.end - first);
    float* const gradient = fused ? tile.data() : pass.gradients + offset(first);
    const Product product{count, pass.rows, width, sum_gradient, from_zero, {gradient, width}};
    if (is_listed) {
      multiply(lists(first), product);
    } else {
      multiply(ByColumns{flow.input.from(0, first)}, product);
    }
    if (fused) pass.update->apply(offset(first), gradient, count * width);
  }
}

std::vector<int> Dense::sources(int unit) const {
  std::vector<int> connected;
  for (int source = 0; source < panels_.depth; ++source) {
    if (connects(unit, source)) connected.push_back(source);
  }
  return connected;
}

float Dense::weighted_input(int /*unit*/, float value, float weight) const {
  return value * weight;
}

}  // namespace netling
