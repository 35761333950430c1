#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "common/error.h"
#include "common/json.h"
#include "common/tensor.h"
#include "compute/thread_pool.h"
#include "data/examples.h"
#include "data/inputs.h"
#include "graph/executor.h"
#include "graph/graph.h"
#include "graph/passes.h"
#include "layers/registry.h"

namespace netling {

/// The schemas of the recipe's `embeddings`, `layers` and `loss`, as an object of properties.
Json network_schema();

/// Checks that a resolved recipe's `layers` fit `inputs`, one another and its `loss`, and allocates
/// no buffers. A dense layer flattens an image by itself.
std::vector<LayerPlan> plan_network(const Inputs& inputs, const Json& recipe,
                                    const Registry& registry = {}, int member = 0);

/// The loss that follows from a resolved output layer.
Json default_loss(const Json& output_layer);

/// A graph and its weights.
class Network {
 public:
  /// Reads `layers`, `loss` and `seed` from a resolved recipe. `pool` must outlive the network.
  /// `member` is its place in an ensemble, as for lower().
  Network(const Inputs& inputs, const Json& recipe, const Registry& registry = {},
          ThreadPool* pool = nullptr, Passes passes = {}, int member = 0);
  /// Of any graph whose parameters have been placed. It cannot be seen as neurons.
  Network(Graph graph, std::uint64_t seed, ThreadPool* pool = nullptr, Passes passes = {});

  [[nodiscard]] int output_size() const { return graph_.output().shape.size(); }

  /// Writes the output layer's activations for `rows` to `outputs`, [rows][output_size()].
  void predict(const Examples& examples, std::span<const Row> rows, std::span<float> outputs);

  /// Predicts, and returns the mean loss, without class weights or penalties.
  double evaluate(const Examples& examples, std::span<const Row> rows, std::span<float> outputs);

  /// For windows of a text: the loss and the right guesses at all of their steps.
  StepTotals evaluate_steps(const Examples& examples, std::span<const Row> rows);

  /// What each of the recipe's layers gives for `rows`: the rows, and then Shape::sizes().
  /// The layers within them follow, and all are named as `layers.1.layers.0` is.
  std::vector<Tensor> activations(const Examples& examples, std::span<const Row> rows);

  /// `layers.N.weight` and `.bias`; for batchNorm also `.running_mean` and `.running_var`. An
  /// absent connection has weight 0.
  [[nodiscard]] std::vector<Tensor> tensors() const;

  [[nodiscard]] bool is_finite() const;

  /// Takes what tensors() gave, and passes over other names. Refuses a missing or misshapen one.
  void load(std::span<const Tensor> tensors);

  // For the trainer and the neuron view.
  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] Buffer& parameters() { return parameters_; }
  [[nodiscard]] Passes passes() const { return passes_; }
  /// A pass that predicts, on all threads or on one.
  [[nodiscard]] Pass pass(bool shared = true) { return {.pool = shared ? pool_ : &alone_}; }

 private:
  /// An executor for predicting, which is made when first needed and grows.
  struct Predictor {
    Passes passes;
    std::size_t most_rows = 0;
    std::unique_ptr<Executor> executor{};
  };

  /// Calls `visit(executor, pass, some)` after a forward pass on each run of `rows`.
  template <class Visit>
  void each_batch(Predictor& predictor, const Examples& examples, std::span<const Row> rows,
                  Visit visit);
  /// Makes room for `rows` rows, or as many of them as one batch should have.
  void make_room(Predictor& predictor, std::size_t rows);

  Graph graph_;
  Passes passes_;
  ThreadPool alone_{1};
  ThreadPool* pool_;
  Buffer parameters_;
  Predictor predictor_;
  Predictor viewer_;  // for activations(): without layers fused, so that every layer has an output
};

}  // namespace netling
