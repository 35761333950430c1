#include "network/network.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "common/limits.h"
#include "common/settings.h"
#include "layers/builder.h"

namespace netling {

std::vector<LayerPlan> plan_network(const Inputs& inputs, const Json& recipe,
                                    const Registry& registry, int member) {
  return lower(inputs, Settings(recipe), registry, member).plan;
}

Network::Network(const Inputs& inputs, const Json& recipe, const Registry& registry,
                 ThreadPool* pool, Passes passes, int member)
    : Network(lower(inputs, Settings(recipe), registry, member),
              static_cast<std::uint64_t>(Settings(recipe)["seed"].precise()), pool, passes) {}

Network::Network(Graph graph, std::uint64_t seed, ThreadPool* pool, Passes passes)
    : graph_(std::move(graph)),
      passes_(passes),
      pool_(pool != nullptr ? pool : &alone_),
      predictor_{passes},
      viewer_{passes} {
  viewer_.passes.fuse_pooling = viewer_.passes.fuse_feed_forward = false;
  viewer_.passes.fuse_embedding = false;
  if (passes.fuse_updates) fuse_updates(graph_);
  parameters_.resize(graph_.block_size());
  graph_.initialise(parameters_, seed);
}

void Network::make_room(Predictor& predictor, std::size_t rows) {
  if (predictor.most_rows == 0) {
    // As many rows as keep the buffers in the L2 cache, in whole tiles.
    constexpr std::int64_t cache_floats = 200'000;
    const std::int64_t per_row =
        MemoryPlan(graph_, optimise(graph_, predictor.passes), false).floats_per_row;
    const std::int64_t fewest = per_row > 10 * cache_floats ? lanes : 24;
    predictor.most_rows = std::clamp<std::int64_t>(cache_floats / per_row / 12 * 12, fewest, 240);
  }
  const auto needed = static_cast<int>(std::min(predictor.most_rows, rows));
  if (needed <= (predictor.executor ? predictor.executor->capacity() : 0)) return;
  predictor.executor = std::make_unique<Executor>(
      graph_, Executor::Options{needed, pool_->threads(), predictor.passes, parameters_});
}

template <class Visit>
void Network::each_batch(Predictor& predictor, const Examples& examples, std::span<const Row> rows,
                         Visit visit) {
  make_room(predictor, rows.size());
  Pass run = pass();
  for (std::size_t first = 0; first < rows.size(); first += predictor.most_rows) {
    const auto some = rows.subspan(first, std::min(predictor.most_rows, rows.size() - first));
    Executor& executor = *predictor.executor;
    run.rows = static_cast<int>(some.size());
    executor.load(*pool_, examples, some);
    executor.forward(run);
    visit(executor, run, some);
  }
}

void Network::predict(const Examples& examples, std::span<const Row> rows,
                      std::span<float> outputs) {
  Examples inputs = examples;
  inputs.classes = {};
  inputs.targets = {};
  inputs.rebuilds = false;
  evaluate(inputs, rows, outputs);
}

double Network::evaluate(const Examples& examples, std::span<const Row> rows,
                         std::span<float> outputs) {
  assert(outputs.size() >= rows.size() * output_size());
  const bool has_answers = examples.has_answers();
  float* next = outputs.data();
  double total = 0;
  each_batch(predictor_, examples, rows,
             [&](Executor& executor, const Pass& run, std::span<const Row> some) {
               if (has_answers) {
                 executor.answers.load(examples, some);
                 total += static_cast<double>(executor.answers.loss()) * run.rows;
               }
               executor.finish(run);
               next = executor.copy_out(graph_.last(), run.rows, next);
             });
  return total / static_cast<double>(rows.size());
}

StepTotals Network::evaluate_steps(const Examples& examples, std::span<const Row> rows) {
  StepTotals totals;
  each_batch(predictor_, examples, rows,
             [&](Executor& executor, const Pass& run, std::span<const Row> some) {
               executor.answers.load(examples, some);
               const auto [steps, loss, right] = executor.answers.step_totals(*run.pool);
               totals = {totals.steps + steps, totals.loss + loss, totals.right + right};
             });
  return totals;
}

std::vector<Tensor> Network::activations(const Examples& examples, std::span<const Row> rows) {
  std::vector<const LayerPlan*> layers;
  layers.reserve(graph_.plan.size());
  for (const LayerPlan& layer : graph_.plan) layers.push_back(&layer);
  for (const LayerPlan* layer : all_layers(graph_.plan)) {
    if (layer->path.size() > 1) layers.push_back(layer);
  }
  double floats = 0;
  for (const LayerPlan* layer : layers) floats += layer->output.size();
  if (floats * static_cast<double>(rows.size()) * sizeof(float) > limits::working_bytes) {
    refuse(code::over_limit,
           {"The activations of ", rows.size(), " rows would pass the limit of ",
            limits::working_bytes >> 20, " MB."},
           {"Ask for fewer rows."});
  }
  const auto count = static_cast<int>(rows.size());
  std::vector<Tensor> tensors;
  std::vector<float*> next;
  for (const LayerPlan* layer : layers) {
    const Shape shape = layer->output;
    std::vector sizes = shape.sizes();
    sizes.insert(sizes.begin(), count);
    tensors.push_back({layer->name(), sizes, std::vector<float>(rows.size() * shape.size())});
    next.push_back(tensors.back().values.data());
  }
  each_batch(viewer_, examples, rows, [&](Executor& executor, const Pass& run, auto /*some*/) {
    executor.finish(run);
    for (std::size_t layer = 0; layer < next.size(); ++layer) {
      next[layer] = executor.copy_out(layers[layer]->value, run.rows, next[layer]);
    }
  });
  return tensors;
}

std::vector<Tensor> Network::tensors() const {
  std::vector<Tensor> tensors;
  graph_.read(parameters_, "", tensors);
  return tensors;
}

bool Network::is_finite() const { return all_finite(parameters_); }

void Network::load(std::span<const Tensor> tensors) { graph_.write(tensors, "", parameters_); }

}  // namespace netling
