#include "network/batch.h"

#include <algorithm>
#include <cassert>
#include <ranges>
#include <utility>

#include "common/error.h"
#include "common/limits.h"
#include "compute/gather.h"

namespace netling {
namespace {

bool shares_buffers(const Layer& layer, Batch::Purpose purpose) {
  return layer.works_in_place() && purpose != Batch::Purpose::inspect;
}

void load_rows(const Examples& examples, std::span<const Row> rows, Matrix to) {
  const int size = examples.shape.size();
  if (!examples.bytes.empty()) return gather(examples.bytes, size, examples.factors, rows, to);
  if (examples.widths.empty()) return gather(examples.values, size, examples.factors, rows, to);
  for (int at = 0; at < std::ssize(rows); ++at) examples.unpack(rows[at], to.row(at));
}

}  // namespace

std::int64_t Batch::floats_per_row(const Graph& graph, Purpose purpose) {
  // The inputs, the answers, the row's weight, and the loss's gradient when predicting.
  std::int64_t floats = graph.input.stride() + 2 * graph.output().stride() + 1;
  for (const auto& layer : graph.layers) {
    if (shares_buffers(*layer, purpose)) continue;
    floats += std::int64_t{layer->output.stride()} * (purpose == Purpose::predict ? 1 : 2);
  }
  return floats;
}

Batch::Batch(const Graph& graph, int capacity, Purpose purpose, int threads)
    : graph_(graph), capacity_(capacity) {
  const int rows = padded(capacity);
  const std::int64_t per_row = floats_per_row(graph, purpose);
  const std::int64_t room = limits::working_bytes / 4 - graph.training_floats();
  if (per_row * rows > room) {
    refuse(code::over_limit,
           {"batchSize: ", capacity, " rows at a time would take this network past the limit of ",
            limits::working_bytes >> 20, " MB. Use at most ",
            std::max<std::int64_t>(room, 0) / per_row / lanes * lanes, ", or a smaller network."});
  }
  memory_.resize(per_row * rows);
  float* unused = memory_.data();
  const auto take = [&](int stride) {
    return Matrix{std::exchange(unused, unused + rows * stride), stride};
  };

  Flow flow{.input = {},
            .output = take(graph.input.stride()),
            .input_gradient = {},
            .output_gradient = {}};
  std::size_t first_learning = graph.layers.size();
  for (const auto& layer : graph.layers) {
    if (!layer->parameters.empty()) first_learning = std::min(first_learning, stages_.size());
    flow.input = flow.output;
    flow.input_gradient = flow.output_gradient;
    if (!shares_buffers(*layer, purpose)) {
      flow.output = take(layer->output.stride());
      if (purpose != Purpose::predict && first_learning <= stages_.size()) {
        flow.output_gradient = take(layer->output.stride());
      }
    }
    layer->reserve({.rows = capacity,
                    .threads = threads,
                    .learns = purpose != Purpose::predict,
                    .passes_back = flow.input_gradient.data != nullptr,
                    .lists = graph.lists.get()});
    stages_.push_back({layer.get(), flow});
  }
  const auto before_loss =
      std::span(stages_).first(stages_.size() - (graph.loss.takes_sums() ? 1 : 0));
  order_stages(before_loss, first_learning, purpose);

  const Flow& last = before_loss.back().flow;
  loss_.columns = graph.output().shape.channels;
  loss_.outputs = last.output;
  loss_.gradient = purpose == Purpose::predict ? take(last.output.stride) : last.output_gradient;
  loss_.targets = {take(loss_.columns).data, rows};
  loss_.weights = row_weights_ = take(1).data;
  loss_.delta = graph.loss.delta;
}

/// Leaves out of each pass the activations that the stage which runs just before can apply.
void Batch::order_stages(std::span<const Stage> stages, std::size_t first_learning,
                         Purpose purpose) {
  const auto append = [&](std::vector<Stage>& order, const Stage& stage,
                          const Activation* Flow::* side) {
    const Activation* const activation = stage.layer->activation();
    if (activation != nullptr && shares_buffers(*stage.layer, purpose) && !order.empty() &&
        order.back().layer->applies_activations()) {
      order.back().flow.*side = activation;
    } else {
      order.push_back(stage);
    }
  };
  for (const Stage& stage : stages) append(forward_, stage, &Flow::output_activation);
  for (const Stage& stage : std::views::reverse(stages.subspan(first_learning))) {
    append(backward_, stage, &Flow::input_activation);
  }
}

void Batch::load_inputs(ThreadPool& pool, const Examples& examples, std::span<const Row> rows) {
  const int count = static_cast<int>(rows.size());
  const int size = examples.shape.size();
  assert(count <= capacity_ && size == graph_.input.shape.size());
  const Work work{.count = count, .cost = 2 * element_cost * count * size};
  if (!pool.shares(work.cost)) return load_rows(examples, rows, values_after(0));
  pool.run(work, [&examples, rows, to = values_after(0)](Piece piece) {
    load_rows(examples, rows.subspan(piece.first, piece.count()), to.from(piece.first));
  });
}

void Batch::load_answers(const Examples& examples, std::span<const Row> rows,
                         std::span<const float> class_weights) {
  const int count = static_cast<int>(rows.size());
  const int columns = loss_.columns;
  loss_.rows = count;
  for (int column = 0; column < columns; ++column) {
    float* const targets = loss_.targets.row(column);
    if (examples.classes.empty()) {
      for (int at = 0; at < count; ++at) {
        targets[at] = examples.targets[std::size_t{rows[at]} * columns + column];
      }
    } else {
      const int on = columns == 1 ? 1 : column;
      for (int at = 0; at < count; ++at) {
        targets[at] = static_cast<float>(examples.classes[rows[at]] == on);
      }
    }
  }

  if (class_weights.empty() && evenly_weighted_ == count) return;
  evenly_weighted_ = class_weights.empty() ? count : 0;
  float total = 0;
  for (int at = 0; at < count; ++at) {
    row_weights_[at] = class_weights.empty() ? 1 : class_weights[examples.classes[rows[at]]];
    total += row_weights_[at];
  }
  if (!graph_.loss.type->per_row) total = static_cast<float>(count) * static_cast<float>(columns);
  const float scale = total > 0 ? 1 / total : 0;
  for (int at = 0; at < padded(count); ++at) row_weights_[at] *= at < count ? scale : 0;
}

void Batch::finish(const Pass& pass) const {
  if (graph_.loss.takes_sums()) stages_.back().layer->forward(pass, stages_.back().flow);
}

void Batch::clear() {
  std::ranges::fill(memory_, 0.0F);
  evenly_weighted_ = 0;
}

}  // namespace netling
