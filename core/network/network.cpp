#include "network/network.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "common/limits.h"

namespace netling {
namespace {

/// Writes `rows` examples in PyTorch's order, channel by channel, and returns where they end.
float* copy_out(Matrix values, const Layout& layout, int rows, float* to) {
  const int pixels = layout.shape.pixels();
  for (int row = 0; row < rows; ++row) {
    for (int channel = 0; channel < layout.shape.channels; ++channel) {
      const float* const from = values.row(row) + channel;
      for (int pixel = 0; pixel < pixels; ++pixel) *to++ = from[pixel * layout.pitch];
    }
  }
  return to;
}

}  // namespace

std::vector<LayerPlan> plan_network(Shape input, const Json& recipe, const Registry& registry) {
  return Graph(input, Settings(recipe), registry).plan;
}

Network::Network(Shape input, const Json& recipe, const Registry& registry, ThreadPool* pool)
    : graph_(input, Settings(recipe), registry),
      layers_(recipe.at("layers")),
      pool_(pool != nullptr ? pool : &alone_),
      parameters_(graph_.block_size()) {
  if (graph_.has_merged) unmerged_.emplace(input, Settings(recipe), registry, false);
  const auto seed = static_cast<std::uint64_t>(Settings(recipe)["seed"].precise());
  std::uint64_t learning = 0;
  for (const auto& layer : graph_.layers) {
    if (layer->parameters.empty()) continue;
    Random random(seed, Stream::weights, learning++);
    for (const Parameter& parameter : layer->parameters) {
      parameter.initialise(parameters_.data(), random);
    }
    layer->constrain(parameters_.data());
  }
}

template <class Visit>
void Network::each_batch(const Graph& graph, std::unique_ptr<Batch>& batch,
                         const Examples& examples, std::span<const Row> rows, Visit visit) {
  // As many rows as keep the buffers in the L2 cache, in whole tiles.
  constexpr std::int64_t cache_floats = 200'000;
  const std::int64_t per_row = Batch::floats_per_row(graph, Batch::Purpose::predict);
  const std::int64_t fewest = per_row > 10 * cache_floats ? lanes : 24;
  const auto step = static_cast<std::size_t>(
      std::clamp<std::int64_t>(cache_floats / per_row / 12 * 12, fewest, 240));
  const auto needed = static_cast<int>(std::min(step, rows.size()));
  if (needed > (batch ? batch->capacity() : 0)) {
    batch = std::make_unique<Batch>(graph, needed, Batch::Purpose::predict, pool_->threads());
  }

  Pass run = pass();
  for (std::size_t first = 0; first < rows.size(); first += step) {
    const auto some = rows.subspan(first, std::min(step, rows.size() - first));
    run.rows = static_cast<int>(some.size());
    batch->load_inputs(*pool_, examples, some);
    batch->forward(run);
    visit(run, some);
  }
}

void Network::predict(const Examples& examples, std::span<const Row> rows,
                      std::span<float> outputs) {
  Examples inputs = examples;
  inputs.classes = {};
  inputs.targets = {};
  evaluate(inputs, rows, outputs);
}

double Network::evaluate(const Examples& examples, std::span<const Row> rows,
                         std::span<float> outputs) {
  assert(outputs.size() >= rows.size() * output_size());
  const bool has_answers = !examples.classes.empty() || !examples.targets.empty();
  float* next = outputs.data();
  double total = 0;
  each_batch(graph_, batch_, examples, rows, [&](const Pass& run, std::span<const Row> some) {
    if (has_answers) {
      batch_->load_answers(examples, some);
      total += static_cast<double>(batch_->loss()) * run.rows;
    }
    batch_->finish(run);
    next = copy_out(batch_->outputs(), graph_.output(), run.rows, next);
  });
  return total / static_cast<double>(rows.size());
}

std::vector<Tensor> Network::activations(const Examples& examples, std::span<const Row> rows) {
  double floats = 0;
  for (const LayerPlan& layer : graph_.plan) floats += layer.output.size();
  if (floats * static_cast<double>(rows.size()) * sizeof(float) > limits::working_bytes) {
    refuse(code::over_limit, {"The activations of ", rows.size(), " rows would pass the limit of ",
                              limits::working_bytes >> 20, " MB. Ask for fewer rows."});
  }
  const auto count = static_cast<int>(rows.size());
  std::vector<Tensor> tensors;
  std::vector<float*> next;
  for (const LayerPlan& layer : graph_.plan) {
    const Shape shape = layer.output;
    tensors.push_back({join({"layers.", tensors.size()}),
                       shape.is_image
                           ? std::vector{count, shape.channels, shape.height, shape.width}
                           : std::vector{count, shape.channels},
                       std::vector<float>(rows.size() * shape.size())});
    next.push_back(tensors.back().values.data());
  }
  const Graph& graph = unmerged_ ? *unmerged_ : graph_;
  std::unique_ptr<Batch>& batch = unmerged_ ? unmerged_batch_ : batch_;
  each_batch(graph, batch, examples, rows, [&](const Pass& run, std::span<const Row> /*some*/) {
    batch->finish(run);
    for (std::size_t layer = 0; layer < next.size(); ++layer) {
      const Graph::End& end = graph.ends[layer];
      next[layer] = copy_out(batch->values_after(end.stages), end.layout, run.rows, next[layer]);
    }
  });
  return tensors;
}

std::vector<Tensor> Network::tensors() const {
  std::vector<Tensor> tensors;
  graph_.read(parameters_, "", tensors);
  return tensors;
}

bool all_finite(std::span<const float> numbers) {
  // Without an early way out, this loop runs on whole vectors.
  int faults = 0;
  for (const float number : numbers) faults |= std::isfinite(number) ? 0 : 1;
  return faults == 0;
}

bool Network::is_finite() const { return all_finite(parameters_); }

void Network::load(std::span<const Tensor> tensors) { graph_.write(tensors, "", parameters_); }

}  // namespace netling
