#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/fields.h"
#include "graph/executor.h"
#include "network/neurons.h"
#include "training/mutation.h"

namespace netling {

/// A weight or bias in a traced step.
struct TracedParameter {
  float before = 0;
  /// ∂loss/∂parameter over all traced rows, before penalties and clipping.
  float gradient = 0;
  float after = 0;
  NETLING_FIELDS(before, gradient, after)
};

/// Its lists of numbers have one entry for each traced row.
struct TracedConnection {
  std::string from;
  TracedParameter weight;
  std::vector<float> input;
  /// weight × input, or (input − weight)² for `squaredDistance`.
  std::vector<float> weighted_input;
  NETLING_FIELDS(from, weight, input, weighted_input)
};

/// Its lists of numbers have one entry for each traced row.
struct TracedNeuron {
  std::string id;
  std::string activation;
  /// A `sum` has weights of 1 and a bias of 0, which stay.
  std::string combine;
  TracedParameter bias;
  std::vector<TracedConnection> incoming;
  std::vector<float> sum;
  std::vector<float> output;
  /// ∂loss/∂output. Absent where the loss is taken straight from the sums (cross-entropies).
  std::optional<std::vector<float>> output_gradient;
  /// ∂output/∂sum. Absent for softmax.
  std::optional<std::vector<float>> slope;
  /// ∂loss/∂sum.
  std::vector<float> sum_gradient;
  NETLING_FIELDS(id, activation, combine, bias, incoming, sum, output, output_gradient, slope,
                 sum_gradient)
};

struct TracedLayer {
  /// The index in the recipe's `layers`.
  int layer = 0;
  /// Only within a `residual` layer: the index in each list further in.
  std::optional<std::vector<int>> inner;
  std::vector<TracedNeuron> neurons;
  NETLING_FIELDS(layer, inner, neurons)
};

/// One training step, number by number. With `mutation` every gradient is 0.
struct Trace {
  std::vector<int> rows;
  /// `[row][input]` and `[row][output]`, as the network sees them.
  std::vector<std::vector<float>> inputs;
  std::vector<std::vector<float>> targets;
  /// The layers of neurons after the inputs.
  std::vector<TracedLayer> layers;
  float loss = 0;
  float learning_rate = 0;
  std::optional<Mutation> mutation;
  NETLING_FIELDS(rows, inputs, targets, layers, loss, learning_rate, mutation)
};

/// What a step left behind. The executor overwrote nothing, and the spans are blocks.
struct TracedStep {
  const Executor& executor;
  std::span<const Row> rows;
  std::span<const float> before;
  std::span<const float> gradients;
  std::span<const float> after;
};

/// Reads the step's numbers out, neuron by neuron: a trace up to its `layers`.
Trace describe_step(Network& network, const TracedStep& step);

}  // namespace netling
